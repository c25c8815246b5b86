#pragma once

#include "runtime/cpu/engine/Grid.h"

namespace warpcc::cpu {

/// Runs clusters of the grid on this host thread until none is left to claim, or the grid fails.
void workOn(Grid &grid, unsigned workerIndex);

/// What each fiber of the launch needs.
size_t stackBytesFor(const Launch &launch);

} // namespace warpcc::cpu
