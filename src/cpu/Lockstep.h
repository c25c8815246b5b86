#pragma once

#include "cpu/Lowering.h"

namespace warpcc::cpu {

/// For the reference engine: makes the lanes of a warp meet between accesses to shared memory that
/// only their moving in step keeps in order. `addConvergencePoints` gives the meetings positions.
void insertWarpSyncs(Lowering &lowering);

} // namespace warpcc::cpu
