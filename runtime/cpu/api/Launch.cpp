// Kernel launches, with the checks that a GPU's driver makes.
#include "runtime/check/MessageFormat.h"
#include "runtime/cpu/api/Context.h"
#include "runtime/cpu/api/Operations.h"

#include <cstring>

using namespace warpcc::cpu;

namespace {

Dim3 toDim3(dim3 size) { return {size.x, size.y, size.z}; }

std::array<uint64_t, 3> extents(Dim3 size) { return {size.x, size.y, size.z}; }
std::array<uint64_t, 3> extents(const int size[3]) {
  return {unsigned(size[0]), unsigned(size[1]), unsigned(size[2])};
}

std::string misfit(const Launch &launch, uint64_t maxDynamicSharedBytes) {
  const cudaDeviceProp &device = context().device.properties();
  return warpcc::check::describeInvalidLaunch(
      {extents(launch.grid), extents(launch.block), launch.block.volume(),
       launch.dynamicSharedBytes},
      {extents(device.maxGridSize), extents(device.maxThreadsDim),
       Kernel{.record = launch.kernel}.maxThreadsPerBlock(), maxDynamicSharedBytes});
}

void checkShape(const Launch &launch, const Kernel &kernel) {
  const cudaDeviceProp &device = context().device.properties();
  if (std::string cause = misfit(launch, kernel.settings.maxDynamicSharedBytes); !cause.empty())
    throw ApiError{cudaErrorInvalidValue, std::move(cause)};
  if (!launch.cooperative)
    return;
  // A grid of a fixed size that suits a GPU is accepted, however few cores there are.
  const uint64_t capacity =
      uint64_t(residentBlocks(kernel, launch.block.volume(), launch.dynamicSharedBytes)) *
      std::max(device.multiProcessorCount, h100Multiprocessors);
  require(launch.grid.volume() <= capacity, cudaErrorCooperativeLaunchTooLarge);
}

/// The driver API's way to pass arguments: keys and values, which name a buffer and its size.
std::span<const std::byte> packedArguments(void **extra) {
  enum Key : uintptr_t { End, Buffer, Size };
  const std::byte *buffer = nullptr;
  size_t size = 0;
  for (; uintptr_t(extra[0]) != End; extra += 2) {
    if (uintptr_t(extra[0]) == Buffer)
      buffer = static_cast<const std::byte *>(extra[1]);
    else if (uintptr_t(extra[0]) == Size)
      size = deref(static_cast<const size_t *>(extra[1]));
    else
      fail(cudaErrorInvalidValue);
  }
  return {buffer, buffer ? size : 0};
}

bool launchesBlock() {
  static const bool blocking = [] {
    const char *setting = std::getenv("CUDA_LAUNCH_BLOCKING");
    return setting && std::string_view(setting) == "1";
  }();
  return blocking;
}

void launchInStream(const cudaLaunchConfig_t &config, const void *function, void **arguments) {
  LaunchAttributes attributes;
  require(config.dynamicSmemBytes <= UINT32_MAX);
  for (const cudaLaunchAttribute &attribute : listOf(config.attrs, config.numAttrs))
    attributes[attribute.id] = attribute.val;
  const auto launch = std::make_shared<KernelLaunch>(
      cudaKernelNodeParams{const_cast<void *>(function), config.gridDim, config.blockDim,
                           unsigned(config.dynamicSmemBytes), arguments, nullptr},
      std::move(attributes));
  const TaskPtr task = submit(config.stream, launch);

  // These events may fire at any time from the kernel's start to its end.
  for (const auto &[id, value] : launch->attributes) {
    if (id == cudaLaunchAttributeProgrammaticEvent)
      recordEvent(value.programmaticEvent.event, config.stream, cudaEventRecordDefault);
    else if (id == cudaLaunchAttributeLaunchCompletionEvent)
      recordEvent(value.launchCompletionEvent.event, config.stream, cudaEventRecordDefault);
  }
  if (task && launchesBlock())
    context().scheduler.synchronize({task});
}

} // namespace

bool warpcc::cpu::fitsDevice(const Launch &launch) { return misfit(launch, UINT64_MAX).empty(); }

KernelLaunch::KernelLaunch(const cudaKernelNodeParams &given, LaunchAttributes givenAttributes)
    : Operation(nodeType), params(given), attributes(std::move(givenAttributes)) {
  const Kernel &kernel = context().modules.kernel(given.func);
  const auto &limits = context().device.settings.limits;
  const auto cooperative = attributes.find(cudaLaunchAttributeCooperative);
  engine = kernel.module->engine;
  launch = {.module = kernel.module->record,
            .kernel = kernel.record,
            .grid = toDim3(given.gridDim),
            .block = toDim3(given.blockDim),
            .dynamicSharedBytes = given.sharedMemBytes,
            .cooperative = cooperative != attributes.end() && cooperative->second.cooperative,
            .stackLimit = limits[cudaLimitStackSize],
            .heapLimit = limits[cudaLimitMallocHeapSize]};
  checkShape(launch, kernel);
  chooseCluster(kernel);
  copyArguments(*kernel.record);
}

void KernelLaunch::chooseCluster(const Kernel &kernel) {
  Dim3 cluster = kernel.settings.cluster;
  if (auto given = attributes.find(cudaLaunchAttributeClusterDimension);
      given != attributes.end()) {
    const auto [x, y, z] = given->second.clusterDim;
    require(cluster.volume() == 0 || (cluster.x == x && cluster.y == y && cluster.z == z),
            cudaErrorInvalidClusterSize);
    cluster = {x, y, z};
  }
  if (cluster.volume() == 0)
    return require(!kernel.settings.clusterMustBeSet, cudaErrorInvalidClusterSize);
  require(cluster.volume() <= kernel.maxBlocksPerCluster() && launch.grid.x % cluster.x == 0 &&
              launch.grid.y % cluster.y == 0 && launch.grid.z % cluster.z == 0,
          cudaErrorInvalidClusterSize);
  launch.cluster = cluster;
}

void KernelLaunch::copyArguments(const KernelRecord &kernel) {
  require(!params.kernelParams || !params.extra);
  const auto packed = params.extra ? packedArguments(params.extra) : std::span<const std::byte>();
  arguments.resize(roundUp(kernel.paramBytes, sizeof(ParamChunk)) / sizeof(ParamChunk));
  auto *buffer = reinterpret_cast<std::byte *>(arguments.data());
  argumentAddresses.resize(kernel.paramCount);
  for (uint32_t index = 0; index < kernel.paramCount; ++index) {
    const auto [offset, size] = kernel.params[index];
    require(params.kernelParams ? params.kernelParams[index] != nullptr
                                : offset + size <= packed.size());
    argumentAddresses[index] = std::memcpy(
        buffer + offset, params.kernelParams ? params.kernelParams[index] : &packed[offset], size);
  }
  params.kernelParams = argumentAddresses.data();
  params.extra = nullptr;
  launch.params = buffer;
}

cudaError_t KernelLaunch::runObserved(GridObserver *observer) const {
  Launch observed = launch;
  observed.observer = observer;
  return static_cast<cudaError_t>(engine->run(observed));
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *function,
                                void **arguments) {
  return apiCall([&] { launchInStream(deref(config), function, arguments); });
}

cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                             size_t sharedBytes, cudaStream_t stream) {
  return apiCall([&] { launchInStream({grid, block, sharedBytes, stream}, function, arguments); });
}

cudaError_t cudaLaunchCooperativeKernel(const void *function, dim3 grid, dim3 block,
                                        void **arguments, size_t sharedBytes, cudaStream_t stream) {
  cudaLaunchAttribute cooperative{.id = cudaLaunchAttributeCooperative, .val = {.cooperative = 1}};
  const cudaLaunchConfig_t config{grid, block, sharedBytes, stream, &cooperative, 1};
  return cudaLaunchKernelExC(&config, function, arguments);
}

/// `kernel<<<...>>>(arguments)` pushes the configuration, evaluates the arguments, and calls the
/// kernel's stub, which pops it.
WARPCC_EXPORT unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes,
                                                   cudaStream_t stream) {
  ThreadState &thread = context().thread();
  if (thread.configurationCount == std::size(thread.configurations))
    fatal("kernel launches are nested too deeply in one another's arguments");
  thread.configurations[thread.configurationCount++] = {grid, block, sharedBytes, stream};
  return 0;
}

WARPCC_EXPORT cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes,
                                                     cudaStream_t *stream) {
  ThreadState &thread = context().thread();
  // Clang's stubs launch whatever this returns, so give them a shape that is refused.
  const bool isMissing = thread.configurationCount == 0;
  const ThreadState::Configuration top = isMissing
                                             ? ThreadState::Configuration{.grid = 0}
                                             : thread.configurations[--thread.configurationCount];
  *grid = top.grid;
  *block = top.block;
  *sharedBytes = top.sharedBytes;
  *stream = top.stream;
  return isMissing ? cudaErrorMissingConfiguration : cudaSuccess;
}
