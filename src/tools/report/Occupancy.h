#pragma once

#include "gpu/Architecture.h"
#include "tools/report/Model.h"

namespace warpcc {

/// Asks NVIDIA's calculator. `largestBlock` comes from `__launch_bounds__`.
std::vector<Occupancy> occupancyOf(const KernelReport &kernel, const Architecture &architecture,
                                   unsigned largestBlock);

} // namespace warpcc
