#pragma once

#include "driver/Runner.h"

namespace warpcc {

/// Takes one CUDA source to the job's goal.
llvm::Error compileCuda(const CudaJob &job, const RunContext &context);

} // namespace warpcc
