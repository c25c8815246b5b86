// The toolkit declares `threadIdx` as an ordinary struct, which programs may copy, bind to a
// reference or take the address of. A read of one field becomes a read of its special register;
// any other use gets a private copy of the whole struct.
#include "gpu/builtins/Steps.h"
#include "passes/Kernels.h"

using namespace llvm;

namespace warpcc {

using FieldReader = function_ref<Value *(IRBuilder<> &, unsigned field)>;

static void lowerFieldLoads(Value &address, int64_t offset, unsigned fields, FieldReader read,
                            const DataLayout &layout) {
  for (User *user : make_early_inc_range(address.users())) {
    APInt step(64, 0);
    auto *gep = dyn_cast<GEPOperator>(user);
    if (isa<AddrSpaceCastOperator>(user) || (gep && gep->accumulateConstantOffset(layout, step)))
      lowerFieldLoads(*user, offset + step.getSExtValue(), fields, read, layout);
    auto *load = dyn_cast<LoadInst>(user);
    if (load && load->getType()->isIntegerTy(32) && offset % 4 == 0 &&
        uint64_t(offset / 4) < fields) {
      IRBuilder<> builder(load);
      load->replaceAllUsesWith(read(builder, offset / 4));
      load->eraseFromParent();
    }
  }
}

static void lowerVariable(Module &module, StringRef name, unsigned fields, FieldReader read) {
  GlobalVariable *variable = module.getNamedGlobal(name);
  if (!variable || !variable->isDeclaration())
    return;
  lowerFieldLoads(*variable, 0, fields, read, module.getDataLayout());
  replaceWithLocalCopies(*variable, [&](IRBuilder<> &builder) {
    Value *copy = builder.CreateAlloca(ArrayType::get(builder.getInt32Ty(), fields), nullptr, name);
    for (unsigned field = 0; field < fields; ++field)
      builder.CreateStore(read(builder, field),
                          builder.CreateConstInBoundsGEP1_32(builder.getInt32Ty(), copy, field));
    return copy;
  });
}

void lowerBuiltinVariables(Module &module) {
  using enum LaunchValue;
  for (auto [name, value] : {std::pair{"threadIdx", ThreadIdx},
                             {"blockIdx", BlockIdx},
                             {"blockDim", BlockDim},
                             {"gridDim", GridDim}})
    lowerVariable(module, name, 3, [value](IRBuilder<> &builder, unsigned axis) {
      return readLaunchRegister(builder, {value, axis});
    });
  lowerVariable(module, "warpSize", 1,
                [](IRBuilder<> &builder, unsigned) { return builder.getInt32(warpSize); });
}

} // namespace warpcc
