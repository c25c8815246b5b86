#include "driver/Gpus.h"

#include "support/Error.h"

#include <llvm/Support/DynamicLibrary.h>

#include <cuda.h>

namespace warpcc {
namespace {

/// NVIDIA's driver, loaded on demand so that warpcc starts on a machine without it. After the
/// first failure, further calls do nothing.
class Driver {
public:
  explicit Driver(llvm::sys::DynamicLibrary library) : library(library) {}

  template <class Function, class... Args> void call(const char *name, Args... args) {
    if (status != CUDA_SUCCESS)
      return;
    auto *function = find<Function>(name);
    status = function ? function(args...) : CUDA_ERROR_NOT_FOUND;
    lastCall = name;
  }

  llvm::Error takeError() {
    if (status == CUDA_SUCCESS)
      return llvm::Error::success();
    const char *reason = nullptr;
    if (auto *describe = find<decltype(cuGetErrorString)>("cuGetErrorString"))
      describe(status, &reason);
    return userError("NVIDIA's driver is installed, but {0} failed with error {1}: {2}", lastCall,
                     int(status), reason ? reason : "no description");
  }

  bool foundNoDevice() const { return status == CUDA_ERROR_NO_DEVICE; }

private:
  template <class Function> Function *find(const char *name) {
    return reinterpret_cast<Function *>(library.getAddressOfSymbol(name));
  }

  llvm::sys::DynamicLibrary library;
  CUresult status = CUDA_SUCCESS;
  const char *lastCall = "";
};

#define CALL(function, ...) driver.call<decltype(function)>(#function, __VA_ARGS__)

GpuInfo describeGpu(Driver &driver, int index) {
  GpuInfo gpu;
  CUdevice device = 0;
  char name[256] = "";
  CALL(cuDeviceGet, &device, index);
  CALL(cuDeviceGetName, name, int(sizeof name), device);
  CALL(cuDeviceTotalMem_v2, &gpu.memory, device);
  CALL(cuDriverGetVersion, &gpu.driverVersion);
  gpu.name = name;

  const std::pair<int *, CUdevice_attribute> attributes[] = {
      {&gpu.major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR},
      {&gpu.minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR},
      {&gpu.l2Cache, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE},
      {&gpu.constantMemory, CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY},
      {&gpu.multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
      {&gpu.warpSize, CU_DEVICE_ATTRIBUTE_WARP_SIZE},
      {&gpu.threadsPerBlock, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
      {&gpu.threadsPerMultiprocessor, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR},
      {&gpu.registersPerBlock, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK},
      {&gpu.sharedPerBlock, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK},
      {&gpu.sharedPerBlockOptIn, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN},
      {&gpu.sharedPerMultiprocessor, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR},
      {&gpu.maxBlock[0], CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X},
      {&gpu.maxBlock[1], CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y},
      {&gpu.maxBlock[2], CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z},
      {&gpu.maxGrid[0], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X},
      {&gpu.maxGrid[1], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y},
      {&gpu.maxGrid[2], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z},
  };
  for (auto [field, attribute] : attributes)
    CALL(cuDeviceGetAttribute, field, attribute, device);
  return gpu;
}

llvm::Error noDeviceError() {
  if (const char *visible = std::getenv("CUDA_VISIBLE_DEVICES"))
    return userError("NVIDIA's driver finds no GPU that CUDA_VISIBLE_DEVICES='{0}' allows",
                     visible);
  return userError("NVIDIA's driver is installed, but it finds no GPU");
}

} // namespace

llvm::Expected<std::vector<GpuInfo>> queryGpus() {
  std::string problem;
  auto library = llvm::sys::DynamicLibrary::getLibrary("libcuda.so.1", &problem);
  if (!library.isValid())
    return userError("NVIDIA's driver is not installed ({0})", problem);

  Driver driver(library);
  int count = 0;
  CALL(cuInit, 0U);
  CALL(cuDeviceGetCount, &count);
  std::vector<GpuInfo> gpus;
  gpus.reserve(count);
  for (int index = 0; index < count; ++index)
    gpus.push_back(describeGpu(driver, index));

  if (!driver.foundNoDevice())
    if (llvm::Error error = driver.takeError())
      return error;
  if (gpus.empty())
    return noDeviceError();
  return gpus;
}

} // namespace warpcc
