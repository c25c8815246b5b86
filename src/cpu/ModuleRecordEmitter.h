#pragma once

#include "cpu/SharedMemory.h"
#include "cpu/vector/Vectorize.h"
#include "runtime/cpu/Abi.h"

#include <llvm/IR/ValueHandle.h>

namespace warpcc::cpu {

/// The module's kernels and variables, on their way into the records that the runtime reads.
class ModuleRecordEmitter {
public:
  /// Notes them while the module still says what they are.
  explicit ModuleRecordEmitter(Lowering &lowering);

  /// Gives each kernel a function that runs one thread from a buffer of parameters. These and the
  /// variables are kept from the optimiser, which sees no use of them yet.
  void addEntries(const SharedUses &sharedUses);

  void addVectorForms(llvm::TargetMachine &machine);

  /// Defines `cpuModuleSymbol`. The functions must be in their final form.
  void emit();

private:
  struct Kernel {
    std::string name;
    llvm::Function *function, *entry = nullptr;
    llvm::GlobalVariable *handle = nullptr;
    llvm::GlobalValue::LinkageTypes handleLinkage = llvm::GlobalValue::InternalLinkage;
    std::vector<ParamRecord> params;
    KernelRecord record{};
    std::vector<VectorCode> vectorCodes;
  };

  struct Variable {
    std::string name;
    llvm::WeakTrackingVH address;
    uint64_t size;
    VariableSpace space;
  };

  static void addEntry(Kernel &kernel);

  Lowering &lowering;
  std::vector<Kernel> kernels;
  std::vector<Variable> variables;
};

} // namespace warpcc::cpu
