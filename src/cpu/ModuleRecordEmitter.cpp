#include "cpu/ModuleRecordEmitter.h"

#include "cpu/StackUsageAnalysis.h"
#include "runtime/cpu/Primitives.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace warpcc::cpu {

/// An attribute such as "4,2", or all zeros.
static Dim3 dimensionsOf(const Function &kernel, StringRef attribute) {
  if (!kernel.hasFnAttribute(attribute))
    return {0, 0, 0};
  SmallVector<uint32_t, 3> numbers;
  for (StringRef number : split(kernel.getFnAttribute(attribute).getValueAsString(), ','))
    number.trim().getAsInteger(10, numbers.emplace_back());
  numbers.resize(3, 1);
  return {numbers[0], numbers[1], numbers[2]};
}

static bool isManaged(const GlobalVariable &variable) {
  const NamedMDNode *annotations = variable.getParent()->getNamedMetadata("nvvm.annotations");
  return annotations && any_of(annotations->operands(), [&](const MDNode *entry) {
           return entry->getNumOperands() > 1 && entry->getOperand(1).equalsStr("managed") &&
                  mdconst::dyn_extract_or_null<GlobalVariable>(entry->getOperand(0)) == &variable;
         });
}

ModuleRecordEmitter::ModuleRecordEmitter(Lowering &lowering) : lowering(lowering) {
  const DataLayout &layout = lowering.module.getDataLayout();
  for (Function &function : lowering.module) {
    if (!isKernel(function) || function.isDeclaration())
      continue;
    Kernel &kernel = kernels.emplace_back(function.getName().str(), &function);
    kernel.record.maxThreadsPerBlock = std::max(dimensionsOf(function, "nvvm.maxntid").volume(),
                                                dimensionsOf(function, "nvvm.reqntid").volume());
    kernel.record.requiredCluster = dimensionsOf(function, "nvvm.cluster_dim");
    for (Argument &argument : function.args()) {
      Type *type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
      Align alignment = layout.getABITypeAlign(type);
      if (argument.hasByValAttr())
        alignment = std::max(alignment, argument.getParamAlign().valueOrOne());
      ParamRecord param{uint32_t(alignTo(kernel.record.paramBytes, alignment)),
                        uint32_t(layout.getTypeAllocSize(type))};
      kernel.params.push_back(param);
      kernel.record.paramBytes = param.offset + param.size;
    }
  }
  for (GlobalVariable &variable : lowering.module.globals()) {
    unsigned space = variable.getAddressSpace();
    bool hostMayName = variable.isExternallyInitialized() || !variable.hasLocalLinkage();
    if (variable.hasInitializer() && hostMayName &&
        (space == GlobalSpace || space == ConstantSpace))
      variables.push_back({variable.getName().str(), &variable, estimateLoopSize(variable),
                           space == ConstantSpace ? VariableSpace::Constant
                           : isManaged(variable)  ? VariableSpace::Managed
                                                  : VariableSpace::Global});
  }
}

/// All threads share one buffer of parameters. A struct that a thread might change is copied from
/// there, and the optimiser drops the copy if it does not.
static void passByReference(Argument &argument) {
  Function &kernel = *argument.getParent();
  Type *type = argument.getParamByValType();
  Align alignment = argument.getParamAlign().valueOrOne();
  Align inBuffer = std::min(alignment, Align(paramBufferAlignment));
  uint64_t size = kernel.getDataLayout().getTypeAllocSize(type);
  IRBuilder<> ir(&kernel.front().front());
  if (!kernel.getAttributes().hasParamAttr(argument.getArgNo(), "nvvm.grid_constant")) {
    AllocaInst *copy = ir.CreateAlloca(type);
    copy->setAlignment(std::max(copy->getAlign(), alignment));
    argument.replaceAllUsesWith(copy);
    ir.SetInsertPointPastAllocas(&kernel);
    ir.SetCurrentDebugLocation({});
    ir.CreateMemCpy(copy, copy->getAlign(), &argument, inBuffer, size);
  }
  AttrBuilder facts(ir.getContext());
  facts.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
  facts.addAlignmentAttr(inBuffer).addDereferenceableAttr(size);
  kernel.setAttributes(kernel.getAttributes()
                           .removeParamAttributes(ir.getContext(), argument.getArgNo())
                           .addParamAttributes(ir.getContext(), argument.getArgNo(), facts));
}

void ModuleRecordEmitter::addEntry(Kernel &kernel) {
  Function &function = *kernel.function;
  IRBuilder<> ir(function.getContext());
  kernel.entry =
      Function::Create(FunctionType::get(ir.getVoidTy(), {ir.getPtrTy()}, false),
                       GlobalValue::InternalLinkage, kernel.name + ".entry", function.getParent());
  ir.SetInsertPoint(BasicBlock::Create(ir.getContext(), "", kernel.entry));
  SmallVector<Value *> arguments;
  for (auto [argument, param] : zip(function.args(), kernel.params)) {
    Value *place = ir.CreateConstGEP1_32(ir.getInt8Ty(), kernel.entry->getArg(0), param.offset);
    arguments.push_back(argument.hasByValAttr() ? place : ir.CreateLoad(argument.getType(), place));
    if (argument.hasByValAttr())
      passByReference(argument);
  }
  function.setCallingConv(CallingConv::C);
  // The entry has no debug information, and would lose the kernel's.
  if (function.getSubprogram())
    function.removeFnAttr(Attribute::AlwaysInline), function.addFnAttr(Attribute::NoInline);
  ir.CreateCall(&function, arguments);
  ir.CreateRetVoid();
}

/// Device code knows a kernel by a variable that points to its record. It gets its value in `emit`.
static GlobalVariable *replaceByHandle(Function &kernel) {
  auto *handle =
      new GlobalVariable(*kernel.getParent(), kernel.getType(), true, GlobalValue::ExternalLinkage,
                         nullptr, kernel.getName() + ".handle");
  kernel.replaceAllUsesWith(handle);
  return handle;
}

void ModuleRecordEmitter::addEntries(const SharedUses &sharedUses) {
  for (Function &function : lowering.module)
    if (isKernel(function) && function.isDeclaration())
      replaceByHandle(function);
  SmallVector<GlobalValue *> kept;
  for (Kernel &kernel : kernels) {
    if (lowering.options.relocatable || !kernel.function->use_empty())
      kept.push_back(kernel.handle = replaceByHandle(*kernel.function));
    if (lowering.options.relocatable && !kernel.function->hasLocalLinkage())
      kernel.handleLinkage = GlobalValue::WeakAnyLinkage;
    SharedUse shared = sharedUses.lookup(kernel.function);
    kernel.record.staticSharedBytes = shared.staticBytes;
    kernel.record.sharedExtent = std::max(shared.extent, reservedSharedBytes);
    addEntry(kernel);
    kept.push_back(kernel.entry);
  }
  for (Variable &variable : variables)
    variable.address = variable.address->stripPointerCasts();
  // Other threads use a variable during any call of the runtime, even if its address never escapes.
  for (GlobalVariable &variable : lowering.module.globals())
    if (variable.hasInitializer() && !variable.isConstant())
      kept.push_back(&variable);
  for (Variable &variable : variables)
    kept.push_back(cast<GlobalValue>(variable.address));
  appendToCompilerUsed(lowering.module, kept);
}

void ModuleRecordEmitter::addVectorForms(TargetMachine &machine) {
  SmallVector<GlobalValue *> kept;
  auto vectorized = map_to_vector(kernels, [](const Kernel &kernel) {
    return VectorKernel{kernel.name, kernel.entry, kernel.function->getInstructionCount()};
  });
  vectorize(lowering, machine, vectorized);
  for (auto [kernel, result] : zip(kernels, vectorized)) {
    kernel.vectorCodes = std::move(result.codes);
    for (const VectorCode &code : kernel.vectorCodes)
      kept.push_back(&code.function());
  }
  appendToCompilerUsed(lowering.module, kept);
}

void ModuleRecordEmitter::emit() {
  Module &module = lowering.module;
  IRBuilder<> ir(module.getContext());
  // Each list of fields is in the order of its struct in Abi.h or SimdGroupAbi.h.
  auto record = [](ArrayRef<Constant *> fields) { return ConstantStruct::getAnon(fields); };
  auto array = [&](ArrayRef<Constant *> elements) -> Constant * {
    if (elements.empty())
      return ConstantPointerNull::get(ir.getPtrTy());
    return addConstant(
        module,
        ConstantArray::get(ArrayType::get(elements[0]->getType(), elements.size()), elements));
  };

  SmallVector<Function *> entries;
  for (const Kernel &kernel : kernels) {
    entries.push_back(kernel.entry);
    for (const VectorCode &code : kernel.vectorCodes)
      entries.push_back(&code.function());
  }
  StackBounds stacks(lowering, entries);
  SmallVector<Constant *> kernelRecords, variableRecords;
  for (const Kernel &kernel : kernels) {
    const KernelRecord &known = kernel.record;
    StackUse stack = stacks.of(*kernel.entry);
    auto forms = map_to_vector(kernel.vectorCodes, [&](const VectorCode &code) -> Constant * {
      Constant *none = Constant::getNullValue(ir.getPtrTy());
      return record({code.runBlocks ? code.runBlocks : none,
                     code.runSimdGroup ? code.runSimdGroup : none,
                     ir.getInt64(stacks.of(code.function()).frameBytes),
                     ir.getInt32(code.form.localBytes), ir.getInt32(code.form.frameBytes),
                     ir.getInt32(code.form.width), ir.getInt32(uint32_t(code.form.layout)),
                     ir.getInt32(code.form.isStreaming), ir.getInt32(code.form.needsAvx512)});
    });
    auto params = map_to_vector(kernel.params, [&](ParamRecord param) -> Constant * {
      return record({ir.getInt32(param.offset), ir.getInt32(param.size)});
    });
    kernelRecords.push_back(record(
        {addString(module, kernel.name), kernel.entry, array(params), ir.getInt32(params.size()),
         ir.getInt32(known.paramBytes), ir.getInt32(known.staticSharedBytes),
         ir.getInt32(known.sharedExtent), ir.getInt32(stack.localBytes),
         ir.getInt32(known.maxThreadsPerBlock), ir.getInt32(known.requiredCluster.x),
         ir.getInt32(known.requiredCluster.y), ir.getInt32(known.requiredCluster.z),
         ir.getInt32(stack.isOpen ? OpenCallGraph : 0U), ir.getInt64(stack.frameBytes),
         array(forms), ir.getInt64(forms.size())}));
  }
  for (const Variable &variable : variables) {
    auto *address = cast<GlobalVariable>(variable.address);
    address->setConstant(false);
    variableRecords.push_back(
        record({addString(module, variable.name), address, ir.getInt64(variable.size),
                ir.getInt32(uint32_t(variable.space))}));
  }
  // One section has one set of permissions, and the host writes to some of what is in this one.
  for (GlobalVariable &variable : module.globals())
    if (variable.getSection() == constantSection)
      variable.setConstant(false);

  Constant *kernelTable = array(kernelRecords);
  for (auto [index, kernel] : enumerate(kernels))
    if (kernel.handle) {
      kernel.handle->setInitializer(ConstantExpr::getGetElementPtr(
          ir.getInt8Ty(), kernelTable, ir.getInt64(index * sizeof(KernelRecord))));
      kernel.handle->setLinkage(kernel.handleLinkage);
    }
  GlobalVariable *whole = addConstant(
      module, record({ir.getInt32(moduleMagic), ir.getInt32(abiVersion),
                      ir.getInt32(lowering.options.architecture),
                      ir.getInt32(lowering.options.emulate), kernelTable, array(variableRecords),
                      ir.getInt32(kernels.size()), ir.getInt32(variables.size())}));
  whole->setName(cpuModuleSymbol);
  whole->setLinkage(GlobalValue::ExternalLinkage);
  whole->setVisibility(GlobalValue::HiddenVisibility);
}

} // namespace warpcc::cpu
