#include "runtime/cpu/api/Context.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace warpcc::cpu {

unsigned Kernel::maxThreadsPerBlock() const {
  return record->maxThreadsPerBlock ? std::min(record->maxThreadsPerBlock, 1024U) : 1024;
}

unsigned Kernel::maxBlocksPerCluster() const {
  if (!context().device.properties().clusterLaunch)
    return 1;
  return settings.largeClustersAllowed ? 16 : 8;
}

void Kernel::resetSettings() {
  settings = {.maxDynamicSharedBytes = (48 * 1024) - static_cast<int>(record->staticSharedBytes),
              .clusterMustBeSet = record->requiredCluster.volume() != 0,
              .cluster = record->requiredCluster};
}

Module &Modules::add(const ModuleRecord &record, const EngineCalls &engine) {
  if (std::ranges::find(engines, &engine) == engines.end())
    engines.push_back(&engine);
  Module &module = modules.emplace_back(Module{&record, &engine});
  for (const KernelRecord &kernel : std::span(record.kernels, record.kernelCount))
    module.kernels.emplace(kernel.name, &kernel);
  for (const VariableRecord &variable : std::span(record.variables, record.variableCount))
    adopt(variable);
  return module;
}

void Modules::adopt(const VariableRecord &record) {
  auto [entry, isNew] = variables.try_emplace(record.address);
  if (!isNew)
    return;
  Variable &variable = entry->second;
  const bool managed = record.space == VariableSpace::Managed;
  variable.allocation = context().memory.adopt(
      record.address, record.size, managed ? cudaMemoryTypeManaged : cudaMemoryTypeDevice);
  const std::byte *value = variable.allocation->base;
  if (record.size && (*value != std::byte{} || std::memcmp(value, value + 1, record.size - 1) != 0))
    variable.initialValue.assign(value, value + record.size);
  if (managed)
    symbols.emplace(record.address, &variable);
}

void Modules::addKernel(const Module &module, const void *stub, std::string_view name) {
  if (auto found = module.kernels.find(name); found != module.kernels.end())
    if (auto [added, isNew] = kernels.try_emplace(stub, Kernel{&module, found->second}); isNew)
      added->second.resetSettings();
}

void *Modules::addVariable(const Module &module, const void *symbol, std::string_view name) {
  const std::span records(module.record->variables, module.record->variableCount);
  auto record = std::ranges::find(records, name, &VariableRecord::name);
  if (record == records.end())
    return nullptr;
  symbols.emplace(symbol, &variables.at(record->address));
  return record->address;
}

Kernel &Modules::kernel(const void *stub, cudaError_t unknown) {
  auto found = kernels.find(stub);
  require(found != kernels.end(), stub ? unknown : cudaErrorInvalidDeviceFunction);
  return found->second;
}

const Allocation &Modules::variable(const void *symbol) const {
  auto found = symbols.find(symbol);
  require(found != symbols.end(), cudaErrorInvalidSymbol);
  return *found->second->allocation;
}

void Modules::flushOutput() const {
  for (const EngineCalls *engine : engines)
    engine->flushOutput();
}

void Modules::reset() {
  flushOutput();
  for (const EngineCalls *engine : engines)
    engine->resetHeap();
  for (auto &[stub, kernel] : kernels)
    kernel.resetSettings();
  for (auto &[address, variable] : variables) {
    std::memset(variable.allocation->base, 0, variable.allocation->size);
    std::ranges::copy(variable.initialValue, variable.allocation->base);
  }
}

} // namespace warpcc::cpu

using namespace warpcc::cpu;

namespace {

struct ModuleWrapper {
  int magic, version;
  const ModuleRecord *record;
};

constexpr EngineCalls thisEngine{runGrid, flushDeviceOutput, resetDeviceHeap};

Module &moduleFor(void **handle) { return *reinterpret_cast<Module *>(handle); }

/// For work that is still queued when the program ends.
constexpr std::chrono::seconds graceAtExit(1);

pid_t registeringProcess;

} // namespace

/// Takes the place of __cudaRegisterFatBinary in objects built for the CPU.
WARPCC_EXPORT void **__warpcc_register_module(const ModuleWrapper *wrapper) {
  const ModuleRecord &record = *wrapper->record;
  if (record.magic != moduleMagic || record.version != abiVersion)
    fatal("this program's objects come from different versions of warpcc: rebuild all of them");
  Context &state = context();
  const std::lock_guard lock(state.mutex);
  registeringProcess = getpid();
  state.device.noteModule(record.architecture, record.emulated != 0);
  return reinterpret_cast<void **>(&state.modules.add(record, thisEngine));
}

WARPCC_EXPORT void __cudaRegisterFatBinaryEnd(void **) {}
WARPCC_EXPORT char __cudaInitModule(void **) { return 1; }

/// Runs at exit: a library that holds this runtime is never unloaded. As on a GPU, a kernel that
/// never ends does not keep the process alive.
WARPCC_EXPORT void __cudaUnregisterFatBinary(void **) {
  Context &state = context();
  // A forked child has none of the threads that would do the work.
  if (getpid() != std::exchange(registeringProcess, 0) || state.thread().inCallback)
    return;
  const std::lock_guard lock(state.mutex);
  state.scheduler.waitAtMost(graceAtExit, state.streams.allWork());
  state.modules.flushOutput();
}

WARPCC_EXPORT void __cudaRegisterFunction(void **module, const char *stub, char *,
                                          const char *name) {
  const std::lock_guard lock(context().mutex);
  context().modules.addKernel(moduleFor(module), stub, name);
}

WARPCC_EXPORT void __cudaRegisterVar(void **module, char *symbol, char *, const char *name) {
  const std::lock_guard lock(context().mutex);
  context().modules.addVariable(moduleFor(module), symbol, name);
}

WARPCC_EXPORT void __cudaRegisterManagedVar(void **module, void **pointer, char *,
                                            const char *name) {
  const std::lock_guard lock(context().mutex);
  if (void *address =
          context().modules.addVariable(moduleFor(module), static_cast<void *>(pointer), name))
    *pointer = address;
}

cudaError_t cudaGetSymbolAddress(void **address, const void *symbol) {
  return apiCall([&] { deref(address) = context().modules.variable(symbol).base; });
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
  return apiCall([&] { deref(size) = context().modules.variable(symbol).size; });
}
