#pragma once

namespace warpcc::profile {

/// From now on, holds a lock on the file at `path` whenever this process has work on the GPU.
/// Throws if it cannot.
void takeTurns(const char *path);

/// Keeps the lock as it is until the process ends.
void stopTakingTurns();

} // namespace warpcc::profile
