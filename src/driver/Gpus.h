#pragma once

#include <llvm/Support/Error.h>

#include <array>
#include <string>
#include <vector>

namespace warpcc {

/// One GPU as NVIDIA's driver describes it. Sizes are in bytes.
struct GpuInfo {
  std::string name;
  /// The compute capability: 9 and 0 for sm_90.
  int major = 0, minor = 0;
  size_t memory = 0;
  int l2Cache = 0, constantMemory = 0;
  int multiprocessors = 0, warpSize = 0;
  int threadsPerBlock = 0, threadsPerMultiprocessor = 0;
  int registersPerBlock = 0;
  int sharedPerBlock = 0, sharedPerBlockOptIn = 0, sharedPerMultiprocessor = 0;
  std::array<int, 3> maxBlock{}, maxGrid{};
  /// The newest CUDA that the driver supports: 13000 for 13.0.
  int driverVersion = 0;
};

/// The GPUs that a CUDA program would see, in its order. Where there are none, the error says why.
llvm::Expected<std::vector<GpuInfo>> queryGpus();

} // namespace warpcc
