// Explains the failed CUDA calls of a program that `warpcc run` has built for a GPU. The linker
// sends each call of the runtime API here, and the program gets the result that it would have had.
#include "runtime/check/MessageFormat.h"
#include "runtime/check/Trace.h"

#include <boost/core/demangle.hpp>
#include <cuda_runtime_api.h>

#include <map>
#include <mutex>
#include <utility>

// Ours must not be explained themselves.
extern "C" {
decltype(cudaMemGetInfo) realMemGetInfo asm("__real_cudaMemGetInfo");
decltype(cudaGetDevice) realGetDevice asm("__real_cudaGetDevice");
decltype(cudaDeviceGetAttribute) realDeviceGetAttribute asm("__real_cudaDeviceGetAttribute");
decltype(cudaFuncGetAttributes) realFuncGetAttributes asm("__real_cudaFuncGetAttributes");
// From CUDA 12.3 on.
[[gnu::weak]] decltype(cudaFuncGetName) realFuncGetName asm("__real_cudaFuncGetName");
}

namespace warpcc::check {
namespace {

/// The runtime API takes no floating-point number by value, so on x86-64 any call's arguments are
/// six registers and the start of the stack. One signature passes them all on.
using Word = uint64_t;
struct StackWords {
  std::array<Word, 16> words;
};
using Function = cudaError_t(Word, Word, Word, Word, Word, Word, StackWords);
using Arguments = std::array<Word, 7>;

struct State {
  std::mutex mutex;
  Symbolizer symbolizer;
  std::set<std::pair<uint64_t, cudaError_t>> reported;
  bool reportedFault = false;
  /// The kernels that have been launched since the device was last seen to be idle.
  std::map<const void *, std::string> mayBeRunning;
};

/// Never destroyed, since static destructors make calls too.
State &state() {
  static auto *instance = new State;
  return *instance;
}

/// A kernel's fault, which every later call returns too.
bool isFault(cudaError_t error) {
  return error == cudaErrorIllegalAddress || error == cudaErrorLaunchTimeout ||
         error == cudaErrorAssert ||
         (error >= cudaErrorHardwareStackError && error <= cudaErrorLaunchFailure);
}

std::string explainFault() {
  std::string kernels;
  for (const auto &[function, name] : state().mayBeRunning)
    kernels += (kernels.empty() ? "" : " or ") + name;
  return (kernels.empty() ? "a kernel" : "kernel " + kernels) +
         " went wrong earlier. `warpcc run --check` finds the line";
}

/// A dim3 takes two registers.
std::array<uint64_t, 3> extents(Word xy, Word z) { return {uint32_t(xy), xy >> 32U, uint32_t(z)}; }

std::string explainLaunch(cudaError_t error, const Arguments &arguments) {
  int device = 0;
  cudaFuncAttributes kernel{};
  if (realGetDevice(&device) != cudaSuccess)
    return "";
  // Unlike cudaDeviceProp, attributes are the same in every version of CUDA.
  auto ask = [&](cudaDeviceAttr attribute) {
    int value = 0;
    realDeviceGetAttribute(&value, attribute, device);
    return Word(value);
  };
  if (const char *built = std::getenv("WARPCC_RUN_TARGETS");
      built && error == cudaErrorNoKernelImageForDevice)
    return "built for " + std::string(built) + ", this GPU is sm_" +
           std::to_string(ask(cudaDevAttrComputeCapabilityMajor)) +
           std::to_string(ask(cudaDevAttrComputeCapabilityMinor));
  // Another error may mean that the kernel cannot be loaded, and asking would set a new one.
  if ((error != cudaErrorInvalidValue && error != cudaErrorInvalidConfiguration &&
       error != cudaErrorLaunchOutOfResources) ||
      realFuncGetAttributes(&kernel, reinterpret_cast<const void *>(arguments[0])) != cudaSuccess)
    return "";
  const auto block = extents(arguments[3], arguments[4]);
  const std::string misfit = describeInvalidLaunch(
      {extents(arguments[1], arguments[2]), block, block[0] * block[1] * block[2], arguments[6]},
      {{ask(cudaDevAttrMaxGridDimX), ask(cudaDevAttrMaxGridDimY), ask(cudaDevAttrMaxGridDimZ)},
       {ask(cudaDevAttrMaxBlockDimX), ask(cudaDevAttrMaxBlockDimY), ask(cudaDevAttrMaxBlockDimZ)},
       Word(kernel.maxThreadsPerBlock),
       Word(kernel.maxDynamicSharedSizeBytes)});
  return error == cudaErrorLaunchOutOfResources && !misfit.empty()
             ? misfit + " with " + counted(kernel.numRegs, "register") + " a thread"
             : misfit;
}

bool isLaunch(std::string_view call) {
  return call == "cudaLaunchKernel" || call == "cudaLaunchKernel_ptsz";
}

std::string explain(std::string_view call, cudaError_t error, const Arguments &arguments) {
  if (isFault(error))
    return explainFault();
  if (isLaunch(call))
    return explainLaunch(error, arguments);
  size_t free = 0, total = 0;
  if (error == cudaErrorMemoryAllocation &&
      (call == "cudaMalloc" || call.starts_with("cudaMallocAsync")) &&
      realMemGetInfo(&free, &total) == cudaSuccess)
    return memoryShortage(arguments[1], free, total);
  return "";
}

void report(std::string_view call, cudaError_t error, const Arguments &arguments) {
  const Trace trace = Trace::ofHost();
  const std::lock_guard lock(state().mutex);
  if (isFault(error) ? std::exchange(state().reportedFault, true)
                     : !state().reported.emplace(trace.hash(), error).second)
    return;
  if (const char *directories = std::getenv("WARPCC_RUN_SYSTEM_FOLDERS"))
    state().symbolizer.addSystemDirectories(directories);
  const std::string cause = explain(call, error, arguments);
  std::fprintf(stderr, "warpcc: %s failed with %s: %s\n%s",
               std::string(call.substr(0, call.find('_'))).c_str(), cudaGetErrorName(error),
               cause.empty() ? cudaGetErrorString(error) : cause.c_str(),
               state().symbolizer.resolve(trace).format().c_str());
}

void noteLaunch(const void *function) {
  const std::lock_guard lock(state().mutex);
  const char *name = nullptr;
  if (realFuncGetName && !state().mayBeRunning.contains(function) &&
      realFuncGetName(&name, function) == cudaSuccess)
    state().mayBeRunning[function] =
        std::string_view(name).starts_with("_Z") ? boost::core::demangle(name) : name;
}

cudaError_t observe(std::string_view call, cudaError_t result, const Arguments &arguments) {
  if (result != cudaSuccess && result != cudaErrorNotReady && result != cudaErrorCudartUnloading) {
    report(call, result, arguments);
  } else if (isLaunch(call)) {
    noteLaunch(reinterpret_cast<const void *>(arguments[0]));
  } else if (call == "cudaDeviceSynchronize") {
    const std::lock_guard lock(state().mutex);
    state().mayBeRunning.clear();
  }
  return result;
}

} // namespace

#define WRAP(name)                                                                                 \
  extern "C" [[gnu::weak]] Function __real_##name;                                                 \
  extern "C" cudaError_t __wrap_##name(Word a, Word b, Word c, Word d, Word e, Word f,             \
                                       StackWords rest) {                                          \
    return observe(#name, __real_##name(a, b, c, d, e, f, rest),                                   \
                   {a, b, c, d, e, f, rest.words[0]});                                             \
  }
#include "Calls.inc"

} // namespace warpcc::check
