// The records that the compiler emits in place of a fatbin when it builds for the CPU. The `data`
// field of the wrapper handed to __cudaRegisterFatBinary points at a ModuleRecord.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warpcc::cpu {

/// The first word of a ModuleRecord, where a GPU object's fatbin has 0xba55ed50.
constexpr uint32_t moduleMagic = 0x55504357; // "WCPU"
constexpr uint32_t abiVersion = 2;

/// A kernel's parameters are packed at their natural alignment, in a buffer aligned to this.
constexpr size_t paramBufferAlignment = 64;

struct Dim3 {
  uint32_t x = 1, y = 1, z = 1;
  constexpr uint64_t volume() const { return uint64_t{x} * y * z; }
};

struct ParamRecord {
  uint32_t offset, size;
};

struct VectorForm;

struct KernelRecord {
  const char *name;                       ///< Mangled, as given to __cudaRegisterFunction.
  void (*entry)(const std::byte *params); ///< Runs one thread. Only the engine calls it.
  const ParamRecord *params;
  uint32_t paramCount;
  uint32_t paramBytes;
  uint32_t staticSharedBytes;    ///< What counts against the device's limit.
  uint32_t sharedExtent;         ///< Where static shared memory ends in a block's arena.
  uint32_t localBytes;           ///< Local variables along the deepest chain of calls.
  uint32_t maxThreadsPerBlock;   ///< From __launch_bounds__, or 0.
  Dim3 requiredCluster;          ///< From __cluster_dims__, or all 0.
  uint32_t flags;                ///< KernelFlags.
  uint64_t stackBytes;           ///< An upper bound on the frames of the deepest chain of calls.
  const VectorForm *vectorForms; ///< The vector engine's code, best first.
  uint64_t vectorFormCount;
};

/// What the address of a kernel is in device code.
using KernelHandle = const KernelRecord *const *;

enum KernelFlags : uint32_t {
  /// Recursion, indirect calls or calls to other objects: the deepest chain is unknown.
  OpenCallGraph = 1,
};

enum class VariableSpace : uint32_t { Global, Constant, Managed };

/// A __device__, __constant__ or __managed__ variable: ordinary writable data of the executable.
struct VariableRecord {
  const char *name; ///< Mangled, as given to __cudaRegisterVar.
  void *address;
  uint64_t size;
  VariableSpace space;
};

struct ModuleRecord {
  uint32_t magic;
  uint32_t version;
  uint32_t architecture; ///< 90 for sm_90.
  uint32_t emulated;     ///< Built with --emulate.
  const KernelRecord *kernels;
  const VariableRecord *variables;
  uint32_t kernelCount;
  uint32_t variableCount;
};

} // namespace warpcc::cpu
