// A launch that fits a multiprocessor's registers under nvcc must fit under warpcc too.
#pragma once

#include "gpu/CubinResources.h"
#include "gpu/variants/Table.h"

#include <llvm/IR/Module.h>

namespace warpcc {

/// Decides, from ptxas's results, which kernels get a register limit and which get a fallback.
class RegisterLimits {
public:
  struct Settings {
    /// The guard can select a fallback.
    bool hasGuard = false;
    /// Speed does not matter, as under -G.
    bool toleratesSpills = false;
    bool isRelocatable = false;
  };

  /// `kernels` maps the symbol of each kernel of the source to whether it may be launched without the
  /// guard. `ptx` is the code of `module`, and must outlive this.
  RegisterLimits(const llvm::Module &module, llvm::StringRef ptx,
                 const llvm::StringMap<bool> &kernels, Settings settings);

  /// These two take the resources of the PTX as it stands, and return whether it has changed.
  bool addLimits(const llvm::StringMap<KernelResources> &resources);
  bool removeSpillingLimits(const llvm::StringMap<KernelResources> &resources);

  /// For PTX that the driver will assemble for another GPU, where a kernel may need more registers.
  bool addJitFallbacks();

  void removeLimits();
  std::string getPtx() const;
  void recordFallbacks(VariantTable &table) const;

private:
  struct Kernel {
    std::string symbol;
    /// From the start of its `.entry` line to its closing brace.
    llvm::StringRef text;
    /// From the source's launches, or 0.
    unsigned blockThreads = 0;
    bool mayBypassGuard = false, hasLaunchBounds = false, synchronizesGrid = false;
    /// Without a limit. They are zero if no cubin is built.
    KernelResources resources;
    unsigned registerLimit = 0;
    bool isLimitRequired = false, hasJitFallback = false;
  };

  llvm::SmallVector<unsigned, 2> getFallbackLimits(const Kernel &kernel) const;

  llvm::StringRef ptx;
  Settings settings;
  std::vector<Kernel> kernels;
};

} // namespace warpcc
