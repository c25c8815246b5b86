#pragma once

#include "cpu/Lowering.h"

namespace warpcc::cpu {

/// Points calls of the device's C library at the runtime, and refuses what nothing will define.
void bindExternalSymbols(Lowering &lowering);

/// Keeps device code's symbols apart from the host's: a `__host__ __device__` function has one name
/// for two bodies, and a device `sinf` must not take the calls that are meant for the C library.
void separateFromHostSymbols(Lowering &lowering);

} // namespace warpcc::cpu
