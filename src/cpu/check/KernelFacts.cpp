// Two facts about a kernel make it cheaper to check. Memory that it cannot write is not raced for
// within its grid. And if its blocks cannot signal to one another, any may run beside any other.
#include "cpu/check/KernelFacts.h"

#include "cpu/AddressSpaces.h"
#include "cpu/check/SiteTable.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

#include <set>

using namespace llvm;

namespace warpcc::cpu {
namespace {

SmallVector<const Value *> objectsOf(const Value *pointer) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  return objects;
}

bool isClustersOwn(const Value *object) {
  return isa<AllocaInst>(object) || is_contained({SharedSpace, ClusterSpace, LocalSpace},
                                                 object->getType()->getPointerAddressSpace());
}

class Facts {
public:
  explicit Facts(Function &kernel) : kernel(kernel) {
    reached.insert(&kernel);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (size_t i = 0; i < reached.size(); ++i)
      for (Instruction &instruction : instructions(*reached[i]))
        add(instruction);
  }

  /// The fields are those of check::KernelFacts and check::Target.
  Constant *record(StructType *type) const {
    IRBuilder<> ir(kernel.getContext());
    auto *target = StructType::get(ir.getPtrTy(), ir.getInt32Ty(), ir.getInt32Ty());
    SmallVector<Constant *> targets;
    auto addTarget = [&](Constant *variable, uint32_t param, uint32_t offset) {
      targets.push_back(
          ConstantStruct::get(target, {variable, ir.getInt32(param), ir.getInt32(offset)}));
    };
    for (GlobalVariable *variable : variables)
      addTarget(ConstantExpr::getPointerBitCastOrAddrSpaceCast(variable, ir.getPtrTy()), 0, 0);
    for (auto [param, offset] : params)
      addTarget(ConstantPointerNull::get(ir.getPtrTy()), param, offset);
    Constant *table = addConstant(
        *kernel.getParent(), ConstantArray::get(ArrayType::get(target, targets.size()), targets));
    return ConstantStruct::get(type, {&kernel, table, ir.getInt32(targets.size()),
                                      ir.getInt32(writesElsewhere), ir.getInt32(communicates)});
  }

private:
  void add(Instruction &instruction) {
    const bool isStrong = instruction.isAtomic() || instruction.isVolatile();
    communicates |= isa<FenceInst>(instruction) && !hasBlockScope(instruction);
    communicates |= releases(instruction) && !hasBlockScope(instruction);
    for (const Access &access : accessesOf(instruction)) {
      if (isStrong && !instruction.use_empty())
        communicates |= !staysInCluster(*access.pointer);
      if (writesThrough(*access.pointer))
        addWrite(*access.pointer);
    }
    if (auto *call = dyn_cast<CallInst>(&instruction))
      addCall(*call);
  }

  void addCall(CallInst &call) {
    Function *callee = call.getCalledFunction();
    StringRef name = callee ? callee->getName() : "";
    if (callee && (callee->isIntrinsic() || !callee->isDeclaration()))
      reached.insert(callee);
    else if (!name.consume_front("__warpcc_") || name.contains("cuda") || name == "malloc" ||
             name == "free")
      writesElsewhere = communicates = true;
    else if (name == "matrix_store")
      addWrite(call.getArgOperand(2));
  }

  void addWrite(const Value *pointer) {
    for (const Value *object : objectsOf(pointer))
      if (!isClustersOwn(object))
        writesElsewhere |= !addTarget(*object);
  }

  bool addTarget(const Value &object) {
    if (const auto *variable = dyn_cast<GlobalVariable>(&object)) {
      variables.insert(const_cast<GlobalVariable *>(variable));
      return true;
    }
    // A write to a struct parameter is to no target, so the pointers in one cannot change unseen.
    int64_t offset = 0;
    const auto *load = dyn_cast<LoadInst>(&object);
    const auto *param =
        dyn_cast<Argument>(load ? GetPointerBaseWithConstantOffset(load->getPointerOperand(),
                                                                   offset, kernel.getDataLayout())
                                : &object);
    if (!param || param->getParent() != &kernel || param->hasByValAttr() != (load != nullptr))
      return false;
    if (load && (offset < 0 || offset + sizeof(void *) >
                                   param->getPassPointeeByValueCopySize(kernel.getDataLayout())))
      return false;
    params.emplace(param->getArgNo(), offset);
    return true;
  }

  Function &kernel;
  SetVector<Function *> reached;
  SetVector<GlobalVariable *> variables;
  std::set<std::pair<uint32_t, uint32_t>> params;
  bool writesElsewhere = false, communicates = false;
};

} // namespace

bool staysInCluster(const Value *pointer) { return all_of(objectsOf(pointer), isClustersOwn); }

GlobalVariable *listKernelFacts(Module &module) {
  IRBuilder<> ir(module.getContext());
  auto *type = StructType::get(ir.getPtrTy(), ir.getPtrTy(), ir.getInt32Ty(), ir.getInt32Ty(),
                               ir.getInt32Ty());
  SmallVector<Constant *> records;
  for (Function &function : module)
    if (isKernel(function) && !function.isDeclaration())
      records.push_back(Facts(function).record(type));
  return addConstant(module, ConstantArray::get(ArrayType::get(type, records.size()), records));
}

} // namespace warpcc::cpu
