// A `__managed__` variable lives in unified memory, at an address that is known only once the
// module is loaded. So the host keeps a pointer in the variable's place, which the CUDA runtime
// fills in, and every use goes through it:
//
//   tally += 1;   becomes   *(pointer ? pointer : (loadModule(), pointer)) += 1;
//
// Loading waits for the first use, so that `main` can still choose its device or fork.
#include "frontend/dialect/Steps.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace warpcc::dialect {

static SmallVector<GlobalVariable *> managedVariables(const GeneratedModule &generated) {
  SmallVector<GlobalVariable *> managed;
  for (GlobalVariable &variable : generated.module.globals())
    if (const auto *source = generated.sourceOf<clang::VarDecl>(variable);
        source && isMarked(*source, managedMark))
      managed.push_back(&variable);
  return managed;
}

void markManagedVariables(const GeneratedModule &device) {
  IRBuilder<> builder(device.module.getContext());
  for (GlobalVariable *variable : managedVariables(device))
    device.module.getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(
            MDNode::get(builder.getContext(), {ValueAsMetadata::get(variable),
                                               MDString::get(builder.getContext(), "managed"),
                                               ValueAsMetadata::get(builder.getInt32(1))}));
}

/// Registers `pointer` in place of `variable`. Returns where the module's handle is then kept, or
/// null if another file defines the variable.
static GlobalVariable *registerAsManaged(GlobalVariable &variable, GlobalVariable &pointer) {
  Module &module = *variable.getParent();
  auto registration = find_if(variable.users(), isRegistration);
  if (registration == variable.user_end())
    return nullptr;
  auto *call = cast<CallInst>(*registration);
  call->setCalledFunction(
      module.getOrInsertFunction("__cudaRegisterManagedVar", call->getFunctionType()));
  call->setArgOperand(1, &pointer);
  auto *handle = new GlobalVariable(module, pointer.getType(), false, GlobalValue::PrivateLinkage,
                                    Constant::getNullValue(pointer.getType()), "module");
  IRBuilder<>(call).CreateStore(call->getArgOperand(0), handle);
  return handle;
}

static Function *createAccessor(GlobalVariable &pointer, GlobalVariable *handle) {
  Module &module = *pointer.getParent();
  PointerType *address = pointer.getType();
  Function *accessor = Function::Create(FunctionType::get(address, false),
                                        GlobalValue::PrivateLinkage, "managed", module);
  accessor->setDoesNotThrow();
  auto block = [&] { return BasicBlock::Create(module.getContext(), "", accessor); };
  BasicBlock *entry = block(), *load = block(), *loaded = block();
  IRBuilder<> builder(entry);
  builder.CreateCondBr(builder.CreateIsNull(builder.CreateLoad(address, &pointer)), load, loaded);

  builder.SetInsertPoint(load);
  if (handle)
    builder.CreateCall(module.getOrInsertFunction("__cudaInitModule", builder.getInt8Ty(), address),
                       {builder.CreateLoad(address, handle)});
  else // Starting the runtime loads every module that has managed variables.
    builder.CreateCall(module.getOrInsertFunction("cudaFree", builder.getInt32Ty(), address),
                       {ConstantPointerNull::get(address)});
  builder.CreateBr(loaded);

  builder.SetInsertPoint(loaded);
  builder.CreateRet(builder.CreateLoad(address, &pointer));
  return accessor;
}

static void findHolders(Constant &address, SetVector<GlobalVariable *> &holders) {
  for (User *user : address.users())
    if (auto *holder = dyn_cast<GlobalVariable>(user))
      holders.insert(holder);
    else if (auto *constant = dyn_cast<Constant>(user))
      findHolders(*constant, holders);
}

/// Clang took the address for a constant, and may have put it in other variables' initialisers.
static void initializeHoldersAtStartup(GlobalVariable &variable) {
  constexpr int afterRegistration = 102;
  Module &module = *variable.getParent();
  SetVector<GlobalVariable *> holders;
  findHolders(variable, holders);
  holders.remove_if([](GlobalVariable *holder) { return holder->getName().starts_with("llvm."); });
  if (holders.empty())
    return;
  Function *startup =
      Function::Create(FunctionType::get(Type::getVoidTy(module.getContext()), false),
                       GlobalValue::PrivateLinkage, "managed.addresses", module);
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", startup));
  for (GlobalVariable *holder : holders) {
    builder.CreateAlignedStore(holder->getInitializer(), holder, holder->getAlign());
    holder->setConstant(false);
    holder->setInitializer(Constant::getNullValue(holder->getValueType()));
  }
  builder.CreateRetVoid();
  appendToGlobalCtors(module, startup, afterRegistration);
}

static void redirect(GlobalVariable &variable) {
  Constant *null = variable.isDeclaration() ? nullptr : Constant::getNullValue(variable.getType());
  auto *pointer = new GlobalVariable(*variable.getParent(), variable.getType(), false,
                                     variable.getLinkage(), null);
  pointer->takeName(&variable);
  pointer->setComdat(variable.getComdat());
  pointer->setVisibility(variable.getVisibility());
  Function *accessor = createAccessor(*pointer, registerAsManaged(variable, *pointer));

  initializeHoldersAtStartup(variable);
  convertUsersOfConstantsToInstructions(&variable);
  for (Use &use : make_early_inc_range(variable.uses())) {
    auto *before = dyn_cast<Instruction>(use.getUser());
    if (auto *merge = dyn_cast_or_null<PHINode>(before))
      before = merge->getIncomingBlock(use)->getTerminator();
    if (before)
      use.set(IRBuilder<>(before).CreateCall(accessor));
  }
  variable.replaceAllUsesWith(pointer);
  variable.eraseFromParent();
}

void redirectManagedVariables(const GeneratedModule &host) {
  for (GlobalVariable *variable : managedVariables(host))
    redirect(*variable);
}

} // namespace warpcc::dialect
