// Clang launches from device code through the first version of the device runtime's interface, which
// refuses cudaStreamTailLaunch. The second version wants the kernel and its shape before it gives out
// a buffer, and Clang evaluates those last, so the arguments wait in a local variable:
//
//   buffer = GetParameterBuffer(64, size)        local = alloca size
//   ...store the arguments in buffer             ...store the arguments in local
//   LaunchDevice(kernel, buffer, grid, block,    buffer = GetParameterBufferV2(kernel, grid, block,
//                shared, stream)                                               shared)
//                                                if (buffer) { copy; LaunchDeviceV2(buffer, stream) }
//
// Calls that a user wrote are left alone: before optimisation, their buffer passes through a variable.
#include "gpu/DeviceLaunches.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace warpcc {

constexpr StringLiteral getBufferName = "__cudaCDP2GetParameterBuffer",
                        launchName = "__cudaCDP2LaunchDevice";
enum LaunchArgument { Kernel, Buffer, Grid, Block, Shared, Stream, LaunchArgumentCount };

/// The toolkit's inline wrappers each make one call of the runtime. This is its name.
static StringRef wrappedName(const CallInst &call) {
  if (const Function *wrapper = call.getCalledFunction())
    for (const Instruction &instruction : instructions(*wrapper))
      if (const auto *inner = dyn_cast<CallInst>(&instruction))
        if (StringRef name = inner->getCalledOperand()->getName(); name.starts_with("__cudaCDP2"))
          return name;
  return "";
}

static void lower(CallInst &getBuffer, CallInst &launch, StringRef streamSuffix) {
  Module &module = *launch.getModule();
  IRBuilder<> builder(&launch.getFunction()->front().front());
  Align alignment(cast<ConstantInt>(getBuffer.getArgOperand(0))->getZExtValue());
  uint64_t size = cast<ConstantInt>(getBuffer.getArgOperand(1))->getZExtValue();
  AllocaInst *local = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), size));
  local->setAlignment(alignment);
  getBuffer.replaceAllUsesWith(local);
  getBuffer.eraseFromParent();

  builder.SetInsertPoint(&launch);
  Type *pointer = builder.getPtrTy(), *integer = builder.getInt32Ty();
  AttributeList shape;
  for (auto [from, to] : {std::pair(Grid, 1U), {Block, 2U}})
    shape = shape.addParamAttributes(
        module.getContext(), to,
        AttrBuilder(module.getContext(), launch.getAttributes().getParamAttrs(from)));
  auto argument = [&](LaunchArgument which) { return launch.getArgOperand(which); };
  CallInst *buffer =
      builder.CreateCall(module.getOrInsertFunction((getBufferName + "V2").str(), shape, pointer,
                                                    pointer, pointer, pointer, integer),
                         {argument(Kernel), argument(Grid), argument(Block), argument(Shared)});
  buffer->setAttributes(shape);

  builder.SetInsertPoint(SplitBlockAndInsertIfThen(builder.CreateIsNotNull(buffer),
                                                   launch.getIterator(), /*Unreachable=*/false));
  constexpr Align bufferAlignment = Align::Constant<8>();
  builder.CreateMemCpy(buffer, bufferAlignment, local, alignment, size);
  builder.CreateCall(module.getOrInsertFunction((launchName + "V2" + streamSuffix).str(), integer,
                                                pointer, pointer),
                     {buffer, argument(Stream)});
  launch.eraseFromParent();
}

void lowerDeviceLaunches(Module &module) {
  if (!module.getFunction(getBufferName))
    return;
  SmallVector<CallInst *> launches;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction);
          call && call->arg_size() == LaunchArgumentCount && call->use_empty() &&
          wrappedName(*call).starts_with(launchName))
        launches.push_back(call);
  for (CallInst *launch : launches)
    if (auto *getBuffer = dyn_cast<CallInst>(launch->getArgOperand(Buffer));
        getBuffer && wrappedName(*getBuffer) == getBufferName &&
        all_of(getBuffer->args(), IsaPred<ConstantInt>))
      lower(*getBuffer, *launch, wrappedName(*launch).drop_front(launchName.size()));
}

} // namespace warpcc
