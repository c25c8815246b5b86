#pragma once

#include "cpu/Lowering.h"

namespace warpcc::cpu {

/// Replaces all inline PTX and nvvm intrinsics by plain IR and calls of the primitives. Pointers
/// keep their address spaces, and nothing here depends on how an engine schedules threads.
void lowerPtx(Lowering &lowering);

} // namespace warpcc::cpu
