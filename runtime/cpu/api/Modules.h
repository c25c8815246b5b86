// The kernels and variables that the program's objects register at start-up.
#pragma once

#include "runtime/cpu/api/Memory.h"
#include "runtime/cpu/engine/Engine.h"

#include <list>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace warpcc::cpu {

/// Device code keeps its state in the copy of the engine that it was linked with, so a module's
/// kernels go to that copy, whichever one the launch came through.
struct EngineCalls {
  decltype(&runGrid) run;
  decltype(&flushDeviceOutput) flushOutput;
  decltype(&resetDeviceHeap) resetHeap;
};

struct Module {
  const ModuleRecord *record;
  const EngineCalls *engine;
  std::unordered_map<std::string_view, const KernelRecord *> kernels;
};

/// What cudaFuncSetAttribute can change.
struct KernelSettings {
  int maxDynamicSharedBytes = 0;
  int sharedCarveout = cudaSharedmemCarveoutDefault;
  int clusterMustBeSet = 0;
  Dim3 cluster{0, 0, 0};
  int largeClustersAllowed = 0;
  int clusterPolicy = cudaClusterSchedulingPolicyDefault;
};

struct Kernel {
  const Module *module;
  const KernelRecord *record;
  KernelSettings settings;

  unsigned maxThreadsPerBlock() const;
  unsigned maxBlocksPerCluster() const;
  void resetSettings();
};

/// How many blocks of this shape one multiprocessor holds.
int residentBlocks(const Kernel &kernel, int threads, size_t dynamicSharedBytes);

struct Variable {
  AllocationPtr allocation;
  std::vector<std::byte> initialValue; ///< Empty if it is all zeros.
};

class Modules {
public:
  Module &add(const ModuleRecord &record, const EngineCalls &engine);
  void addKernel(const Module &module, const void *stub, std::string_view name);

  /// Returns the variable's address, or null if another module defines it.
  void *addVariable(const Module &module, const void *symbol, std::string_view name);

  Kernel &kernel(const void *stub, cudaError_t unknown = cudaErrorInvalidDeviceFunction);
  const Allocation &variable(const void *symbol) const;

  size_t count() const { return modules.size(); }
  void flushOutput() const;

  /// As if the program had just been loaded.
  void reset();

private:
  void adopt(const VariableRecord &record);

  std::list<Module> modules;
  std::vector<const EngineCalls *> engines;
  std::unordered_map<const void *, Kernel> kernels;
  std::unordered_map<const void *, Variable> variables; ///< By device address.
  std::unordered_map<const void *, const Variable *> symbols;
};

} // namespace warpcc::cpu
