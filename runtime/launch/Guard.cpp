// The launch guard: picks the first variant whose conditions hold, or else the generic kernel.
//
// It travels inside each object that has kernels, as assembly text, and needs only cudart and libc.
// Everything here is inline, so that a link keeps one copy.
#include "runtime/launch/Allocations.h"
#include "runtime/launch/Evaluator.h"
#include "runtime/launch/RuntimeHooks.h"

#include <cstdio>
#include <cstdlib>

extern "C" void __cudaRegisterFunction(void **module, const char *handle, const char *symbol,
                                       const char *name, int threadLimit, void *, void *, void *,
                                       void *, void *);

namespace warpcc::launch::inline WARPCC_GUARD_VERSION {

inline bool variantsAreOn, logsLaunches;

/// Kernels take turns at these, in the order of their registration.
inline struct SharedMemo {
  bool isTaken;
  EvaluationCache memo;
} memos[32];
inline unsigned registeredKernels;

[[gnu::always_inline]] inline bool holds(const Condition &condition, Evaluator &values,
                                         Allocations &allocations) {
  Interval a = values[condition.a], b = values[condition.b];
  if (condition.test == ConditionKind::LessOrEqual)
    return a.high <= b.low;
  if (condition.test == ConditionKind::Divisible)
    return a.isPoint() && a.low % b.low == 0;
  return allocations.areDisjoint(a, values[condition.c].low, b, values[condition.d].low);
}

inline bool isValid(const Launch &launch, unsigned maxThreadCount) {
  auto within = [](unsigned size, unsigned most) { return size >= 1 && size <= most; };
  const auto &[grid, block, arguments, multiprocessors] = launch;
  return within(grid[0], INT32_MAX) && within(grid[1], UINT16_MAX) && within(grid[2], UINT16_MAX) &&
         within(block[0], 1024) && within(block[1], 1024) && within(block[2], 64) &&
         block[0] * block[1] * block[2] <= maxThreadCount;
}

inline bool isNotCapturing(cudaStream_t stream) {
  cudaStreamCaptureStatus capture;
  return cudaStreamIsCapturing(stream, &capture) == cudaSuccess &&
         capture == cudaStreamCaptureStatusNone;
}

/// What will be launched.
struct SelectedLaunch {
  const void *kernel;
  Launch launch;
  const char *variant = "generic";
  void *arguments[maxParameterCount];
  /// A 32-bit parameter reads the low half of its value.
  int64_t extraValues[maxParameterCount];
};

/// Returns why not, or null once `choice` is that variant.
inline const char *tryVariant(KernelState &state, unsigned index, const DeviceLimits &limits,
                              Evaluator &values, Allocations &allocations, cudaStream_t stream,
                              SelectedLaunch &choice) {
  const KernelRecord &record = *state.record;
  const VariantRecord &variant = record.variants()[index];
  if (!limits.variantThreads[index])
    return "the variant spills registers";
  for (unsigned i = 0; i < variant.conditionCount; ++i)
    if (const Condition &condition = record.conditions()[variant.firstCondition + i];
        !holds(condition, values, allocations))
      return record.text(condition.failure);

  bool allFit = true;
  auto word = [&](NodeIndex node) {
    Interval value = values[node];
    allFit &= value.isPoint() && value.low >= 0 && value.low <= UINT32_MAX;
    return uint32_t(value.low);
  };
  Launch launch = {.arguments = choice.arguments};
  for (unsigned axis = 0; axis < 3; ++axis) {
    launch.grid[axis] = word(variant.grid[axis]);
    launch.block[axis] = word(variant.block[axis]);
  }
  unsigned extraCount = 0;
  auto addArgument = [&](int64_t value) {
    choice.extraValues[extraCount] = value;
    choice.arguments[record.parameterCount + extraCount] = &choice.extraValues[extraCount];
    ++extraCount;
  };
  const NodeIndex *argument = record.arguments() + variant.firstArgument;
  for (unsigned i = 0; i < variant.argumentCount; ++i)
    addArgument(word(*argument++));
  for (unsigned i = 0; i < variant.rangeCount; ++i) {
    Interval range = values[*argument++];
    addArgument(range.low);
    addArgument(range.high);
  }
  if (!allFit || !isValid(launch, limits.variantThreads[index]))
    return "a size is out of the variant's range";
  // Programs edit the nodes of a graph, so it must hold the kernel that they know.
  // The legacy stream cannot be captured.
  if (stream && stream != cudaStreamLegacy && !isNotCapturing(stream))
    return "the stream is being captured, or has failed";
  std::copy_n(choice.launch.arguments, record.parameterCount, choice.arguments);
  choice.kernel = &state.handles[index];
  choice.launch = launch;
  choice.variant = record.text(variant.name);
  return nullptr;
}

/// Returns the reason for the choice.
inline const char *tryVariants(KernelState &state, const DeviceLimits &limits,
                               EvaluationCache &memo, cudaStream_t stream, SelectedLaunch &choice) {
  Launch asked = choice.launch;
  asked.multiprocessors = limits.multiprocessors;
  Evaluator values(*state.record, asked, memo);
  Allocations allocations;
  const char *refusal = nullptr;
  for (unsigned index = 0; index < state.record->variantCount; ++index)
    if (!(refusal = tryVariant(state, index, limits, values, allocations, stream, choice)))
      return "its conditions hold";
  return refusal;
}

/// Returns the reason for the choice. A call that fails here makes the launch fail in the same way.
inline const char *selectVariant(KernelState &state, size_t sharedBytes, cudaStream_t stream,
                                 SelectedLaunch &choice) {
  if (!state.record)
    return "the kernel has no variants";
  if (!variantsAreOn)
    return "WARPCC_VARIANTS is 0";
  int device;
  if (cudaGetDevice(&device) != cudaSuccess || unsigned(device) >= maxDeviceCount ||
      !(areLimitsKnown(state.devices[device]) ||
        (isNotCapturing(stream) && queryDeviceLimits(state, device))))
    return "the device's limits are unknown";
  const DeviceLimits &limits = state.devices[device];
  if (!isValid(choice.launch, limits.genericThreads))
    return "the launch is invalid";
  if (limits.requiresClusters)
    return "the program has set the kernel's cluster size";
  if (sharedBytes > size_t(limits.dynamicSharedBytes))
    return "the launch needs more than the default shared memory";

  SharedMemo &shared = memos[state.memo];
  if (__atomic_test_and_set(&shared.isTaken, __ATOMIC_ACQUIRE)) {
    EvaluationCache own;
    own.record = nullptr;
    return tryVariants(state, limits, own, stream, choice);
  }
  const char *reason = tryVariants(state, limits, shared.memo, stream, choice);
  __atomic_clear(&shared.isTaken, __ATOMIC_RELEASE);
  return reason;
}

inline void registerFunction(void **module, const char &handle, const char *symbol) {
  __cudaRegisterFunction(module, &handle, symbol, symbol, -1, {}, {}, {}, {}, {});
}

/// Called beside the registration of each generic kernel.
WARPCC_ENTRY_POINT("register_variants",
                   void registerVariants(void **module, const void *stub, const char *symbol,
                                         const KernelRecord *record, KernelState &state)) {
  const char *variants = getenv("WARPCC_VARIANTS"), *log = getenv("WARPCC_LOG");
  variantsAreOn = !variants || strcmp(variants, "0") != 0;
  logsLaunches = log && strstr(log, "launch");
  if (const char *size = getenv("WARPCC_MULTIPROCESSORS"))
    assumedMultiprocessors = std::clamp<long>(strtol(size, nullptr, 10), 0, UINT16_MAX);
  state.symbol = symbol;
  state.stub = stub;
  for (; record->size && !state.record;
       record = reinterpret_cast<const KernelRecord *>(record->text(record->size))) {
    if (strcmp(record->text(record->symbol), symbol) != 0)
      continue;
    if (!record->registerLimit) {
      state.record = record;
      state.memo = registeredKernels++ % std::size(memos);
      for (unsigned i = 0; i < record->variantCount; ++i)
        registerFunction(module, state.handles[i], record->text(record->variants()[i].symbol));
      continue;
    }
    size_t index =
        std::ranges::find(fallbackRegisterLimits, record->registerLimit) - fallbackRegisterLimits;
    state.fallbackMask |= 1 << index;
    registerFunction(module, state.fallbackHandles[index], record->text(record->name));
  }
  if (state.record || state.fallbackMask)
    state.nextInBucket = std::exchange(getBucket(stub), &state);
}

/// Replaces cudaLaunchKernel in each kernel's stub.
WARPCC_ENTRY_POINT("guarded_launch",
                   cudaError_t guardedLaunch(const void *kernel, dim3 grid, dim3 block,
                                             void **arguments, size_t sharedBytes,
                                             cudaStream_t stream, KernelState &state,
                                             cudaStream_t defaultStream)) {
  if (!stream)
    stream = defaultStream;
  SelectedLaunch choice;
  choice.kernel = kernel;
  choice.launch = {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, arguments};
  const char *reason = selectVariant(state, sharedBytes, stream, choice);
  if (state.fallbackMask && choice.kernel == kernel)
    if (const void *fallback = selectFallback(state, {grid, block}); fallback != state.stub) {
      choice.kernel = fallback;
      choice.variant = "fallback";
      reason = "the generic kernel has too many registers for this block size";
    }
  const unsigned *blocks = choice.launch.grid, *threads = choice.launch.block;
  if (logsLaunches)
    fprintf(stderr, "warpcc: launch %s variant=%s grid=%u,%u,%u block=%u,%u,%u: %s\n",
            state.record ? state.record->text(state.record->name) : state.symbol, choice.variant,
            blocks[0], blocks[1], blocks[2], threads[0], threads[1], threads[2], reason);
  return cudaLaunchKernel(choice.kernel, {blocks[0], blocks[1], blocks[2]},
                          {threads[0], threads[1], threads[2]}, choice.launch.arguments,
                          sharedBytes, stream);
}

} // namespace warpcc::launch::inline WARPCC_GUARD_VERSION
