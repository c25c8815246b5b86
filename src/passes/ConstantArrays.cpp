// A table that a kernel fills with constants is rebuilt in local memory by every thread:
//
//   float weights[64] = {...}; ... weights[i] ...
//
// If each element is only ever given one constant, a read finds that constant or else an undefined
// value. So the table can be one read-only variable, and the stores can go.
#include "passes/Kernels.h"
#include "passes/Passes.h"

#include <llvm/IR/IntrinsicInst.h>

#include <map>

using namespace llvm;

namespace warpcc {
namespace {

struct Contents {
  std::map<uint64_t, Constant *> values;
  SmallVector<Instruction *> writers;
};

bool collect(Value &pointer, AllocaInst &array, Contents &contents) {
  const DataLayout &layout = array.getDataLayout();
  return all_of(pointer.users(), [&](User *user) {
    if (auto *load = dyn_cast<LoadInst>(user))
      return load->isSimple();
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(user))
      return collect(*user, array, contents);
    contents.writers.push_back(cast<Instruction>(user));
    auto *store = dyn_cast<StoreInst>(user);
    if (!store)
      return isa<LifetimeIntrinsic>(user);
    APInt offset(64, 0);
    auto *value = dyn_cast<ConstantData>(store->getValueOperand());
    return value && store->isSimple() &&
           layout.getTypeAllocSize(value->getType()) == layout.getTypeStoreSize(value->getType()) &&
           pointer.stripAndAccumulateConstantOffsets(layout, offset, true) == &array &&
           !offset.isNegative() &&
           contents.values.try_emplace(offset.getZExtValue(), value).first->second == value;
  });
}

/// Null if two stores overlap.
Constant *initializerOf(const Contents &contents, AllocaInst &array) {
  const DataLayout &layout = array.getDataLayout();
  SmallVector<Constant *> fields;
  uint64_t end = 0;
  auto padTo = [&](uint64_t offset) {
    if (offset > end)
      fields.push_back(Constant::getNullValue(
          ArrayType::get(Type::getInt8Ty(array.getContext()), offset - end)));
    return offset >= end;
  };
  for (auto [offset, value] : contents.values) {
    if (!padTo(offset))
      return nullptr;
    fields.push_back(value);
    end = offset + layout.getTypeStoreSize(value->getType());
  }
  return padTo(*array.getAllocationSize(layout)) ? ConstantStruct::getAnon(fields, /*Packed=*/true)
                                                 : nullptr;
}

/// Rebuilds the addresses, since the table is in another memory space.
void redirect(Instruction &pointer, Value *replacement) {
  for (User *user : to_vector(pointer.users())) {
    if (auto *load = dyn_cast<LoadInst>(user)) {
      load->setOperand(0, replacement);
    } else if (auto *gep = dyn_cast<GetElementPtrInst>(user)) {
      redirect(*gep, IRBuilder<>(gep).CreateGEP(gep->getSourceElementType(), replacement,
                                                SmallVector<Value *>(gep->indices())));
    } else {
      redirect(*cast<AddrSpaceCastInst>(user), replacement);
    }
  }
  pointer.eraseFromParent();
}

} // namespace

bool shareConstantArrays(Function &function, FunctionAnalysisManager &) {
  SmallVector<AllocaInst *> arrays;
  for (Instruction &instruction : function.front())
    if (auto *array = dyn_cast<AllocaInst>(&instruction); array && array->isStaticAlloca())
      arrays.push_back(array);
  bool changed = false;
  for (AllocaInst *array : arrays) {
    Contents contents;
    Constant *initializer = collect(*array, *array, contents) && !contents.values.empty()
                                ? initializerOf(contents, *array)
                                : nullptr;
    if (!initializer)
      continue;
    auto *table = new GlobalVariable(*function.getParent(), initializer->getType(), true,
                                     GlobalValue::PrivateLinkage, initializer, "table", nullptr,
                                     GlobalValue::NotThreadLocal, GlobalSpace);
    table->setAlignment(array->getAlign());
    table->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    for (Instruction *writer : contents.writers)
      writer->eraseFromParent();
    redirect(*array, table);
    changed = true;
  }
  return changed;
}

} // namespace warpcc
