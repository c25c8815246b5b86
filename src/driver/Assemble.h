#pragma once

#include "driver/Runner.h"
#include "gpu/RegisterLimits.h"

namespace warpcc {

/// Writes the job's PTX and runs its ptxas commands, again if `limits` then change the PTX. What
/// ptxas prints for the final PTX goes to `log`.
llvm::Error assemble(const DeviceJob &job, RegisterLimits &limits, const RunContext &context,
                     std::string &log);

} // namespace warpcc
