#pragma once

#include "cpu/Lowering.h"

namespace warpcc::cpu {

/// Makes plain IR arithmetic give, on the host, the results that it gives on a GPU.
void matchGpuArithmetic(Lowering &lowering);

} // namespace warpcc::cpu
