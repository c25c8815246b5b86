// Clang writes OpenMP as calls to LLVM's libomp, but `g++ -fopenmp` links GCC's libgomp, and so do
// the program's other objects. With both in one process, `omp_get_thread_num` would answer for the
// wrong one. So the object gets private definitions of the calls it makes (runtime/openmp), written
// on libgomp, and needs nothing at link time that GCC's own objects do not.
#include "frontend/OpenMp.h"

#include "support/Error.h"
#include "support/Resources.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

namespace warpcc {

static bool isRuntimeCall(const Function &function) {
  return function.isDeclaration() && function.getName().starts_with("__kmpc_") &&
         !function.use_empty();
}

/// `fork(location, count, body, args...)` runs `body(&thread, &thread, args...)` on each thread.
/// libgomp passes one pointer, so the arguments travel in a struct.
static void packArguments(CallInst &fork) {
  Module &module = *fork.getModule();
  SmallVector<Value *> arguments(drop_begin(fork.args(), 3));
  auto *packed = StructType::get(module.getContext(),
                                 map_to_vector(arguments, [](Value *v) { return v->getType(); }));
  IRBuilder<> builder(&fork.getFunction()->front().front());
  Value *data = builder.CreateAlloca(packed);
  builder.SetInsertPoint(&fork);
  for (auto [index, argument] : enumerate(arguments))
    builder.CreateStore(argument, builder.CreateStructGEP(packed, data, index));

  auto *body = cast<Function>(fork.getArgOperand(2));
  Type *pointer = builder.getPtrTy(), *nothing = builder.getVoidTy();
  Function *unpack = Function::createWithDefaultAttr(FunctionType::get(nothing, pointer, false),
                                                     GlobalValue::InternalLinkage, 0,
                                                     body->getName() + ".unpack", &module);
  builder.CreateCall(module.getOrInsertFunction("__warpcc_fork", nothing, pointer, pointer),
                     {unpack, data});
  fork.eraseFromParent();

  IRBuilder<> inside(BasicBlock::Create(module.getContext(), "", unpack));
  Value *thread = inside.CreateAlloca(inside.getInt32Ty());
  inside.CreateStore(inside.getInt32(0), thread);
  SmallVector<Value *> unpacked = {thread, thread};
  for (auto [index, type] : enumerate(packed->elements()))
    unpacked.push_back(
        inside.CreateLoad(type, inside.CreateStructGEP(packed, unpack->getArg(0), index)));
  // Inlined here, the body would lose its debug information.
  inside.CreateCall(body, unpacked)->setIsNoInline();
  inside.CreateRetVoid();
}

/// A critical section excludes those of the same name in GCC's objects too.
static void shareLocksWithGcc(Module &host) {
  for (GlobalVariable &lock : make_early_inc_range(host.globals())) {
    StringRef name = lock.getName();
    if (!name.starts_with(".gomp_critical_user_") || !name.consume_back(".var"))
      continue;
    if (name == ".gomp_critical_user_") {
      lock.replaceAllUsesWith(Constant::getNullValue(lock.getType()));
      lock.eraseFromParent();
    } else {
      lock.setName(name.str());
    }
  }
}

static Error linkCalls(Module &host) {
  std::string path = resourcePath("openmp.bc");
  SMDiagnostic problem;
  std::unique_ptr library = getLazyIRFileModule(path, problem, host.getContext());
  if (!library)
    return userError("cannot read '{0}': {1}", path, problem.getMessage());
  library->setTargetTriple(host.getTargetTriple());
  if (NamedMDNode *flags = library->getModuleFlagsMetadata())
    flags->eraseFromParent();
  auto makePrivate = [](Module &module, const StringSet<> &linked) {
    for (StringRef name : linked.keys())
      if (name.starts_with("__kmpc_") || name.starts_with("__warpcc_"))
        module.getNamedValue(name)->setLinkage(GlobalValue::InternalLinkage);
  };
  if (Linker::linkModules(host, std::move(library), Linker::LinkOnlyNeeded, makePrivate))
    return userError("cannot link '{0}' into the host code", path);
  return Error::success();
}

Error lowerOpenMpToGomp(Module &host) {
  if (none_of(host, isRuntimeCall))
    return Error::success();
  if (Function *fork = host.getFunction("__kmpc_fork_call"))
    for (User *call : make_early_inc_range(fork->users()))
      packArguments(*cast<CallInst>(call));
  shareLocksWithGcc(host);
  if (Error error = linkCalls(host))
    return error;
  if (auto missing = find_if(host, isRuntimeCall); missing != host.end())
    return userError("{0}: the OpenMP construct behind '{1}' is not supported in a CUDA source; "
                     "move it to a .cpp file",
                     host.getSourceFileName(), missing->getName());
  return Error::success();
}

} // namespace warpcc
