// A call reads `__warpcc_texture(operation, channels, channelBytes, ptxType, texel, object, ...)`.
// The operation's name, such as "__itex2DLayeredLod", says which operands follow.
#include "gpu/builtins/Steps.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace warpcc {
namespace {

/// Numbers the operands of one inline PTX statement. Results must be added first.
class Statement {
public:
  std::string results(Type *type, unsigned count) {
    SmallVector<std::string> names;
    for (unsigned i = 0; i < count; ++i) {
      resultTypes.push_back(type);
      names.push_back(add("=", type));
    }
    return join(names, ", ");
  }

  std::string operand(Value *value) {
    operands.push_back(value);
    return add("", value->getType());
  }

  /// PTX has no vector of three.
  std::string vector(ArrayRef<Value *> values) {
    SmallVector<std::string> names;
    for (Value *value : values)
      names.push_back(operand(value));
    if (names.size() == 3)
      names.push_back(std::string(names.back()));
    return "{" + join(names, ", ") + "}";
  }

  SmallVector<Value *> emit(IRBuilder<> &builder, const std::string &text, bool ordered) {
    if (ordered)
      constraints.push_back("~{memory}");
    Type *result = resultTypes.empty()       ? builder.getVoidTy()
                   : resultTypes.size() == 1 ? resultTypes[0]
                                             : StructType::get(builder.getContext(), resultTypes);
    auto types = map_to_vector(operands, [](Value *value) { return value->getType(); });
    CallInst *call = builder.CreateCall(InlineAsm::get(FunctionType::get(result, types, false),
                                                       text, join(constraints, ","), ordered),
                                        operands);
    call->setDoesNotThrow();
    if (!ordered) { // A kernel never sees its own writes through a texture.
      call->setDoesNotAccessMemory();
      call->addFnAttr(Attribute::WillReturn);
    }
    SmallVector<Value *> values;
    for (unsigned i = 0; i < resultTypes.size(); ++i)
      values.push_back(resultTypes.size() == 1 ? call : builder.CreateExtractValue(call, i));
    return values;
  }

private:
  std::string add(std::string direction, Type *type) {
    unsigned bits = type->getScalarSizeInBits();
    constraints.push_back(direction += type->isFloatTy() ? 'f'
                                       : bits == 16      ? 'h'
                                       : bits == 32      ? 'r'
                                                         : 'l');
    return "$" + utostr(constraints.size() - 1);
  }

  SmallVector<Type *> resultTypes;
  SmallVector<Value *> operands;
  SmallVector<std::string> constraints;
};

class ImageCall {
public:
  explicit ImageCall(CallInst &call) : call(call), builder(&call) {
    getConstantStringInfo(next(), name);
    channels = nextConstant();
    channelType = builder.getIntNTy(8 * nextConstant());
    ptxType = nextConstant();
    texel = next();
    object = next();
    isSurface = name.starts_with("__isurf");
    isCube = name.contains("Cubemap");
    dimensions = name.contains("1D") ? 1 : name.contains("2D") || (isCube && isSurface) ? 2 : 3;
    while (position.size() < dimensions)
      position.push_back(next());
    // A cube's faces are layers of a surface.
    isLayered = name.contains("Layered") || (isCube && isSurface);
    if (isLayered)
      position.insert(position.begin(), next());
  }

  void lower() {
    if (isSurface)
      forEachCase({"zero", "clamp", "trap"}, [&](StringRef boundary) { accessSurface(boundary); });
    else if (name.contains("gather"))
      forEachCase({"r", "g", "b", "a"}, [&](StringRef channel) { fetch("tld4." + channel.str()); });
    else
      fetch(name.contains("Lod") ? "tex.level" : name.contains("Grad") ? "tex.grad" : "tex");
    call.eraseFromParent();
  }

private:
  Value *next() { return call.getArgOperand(consumed++); }
  unsigned nextConstant() { return cast<ConstantInt>(next())->getZExtValue(); }

  /// The next argument selects a part of the instruction's name. Inlining makes it a constant.
  void forEachCase(ArrayRef<StringRef> cases, function_ref<void(StringRef)> emit) {
    Value *selector = next();
    unsigned rest = consumed;
    for (auto [number, text] : enumerate(cases)) {
      builder.SetInsertPoint(&call);
      builder.SetInsertPoint(SplitBlockAndInsertIfThen(
          builder.CreateICmpEQ(selector, builder.getInt32(number)), &call, false));
      consumed = rest;
      emit(text);
    }
  }

  std::string geometry() const {
    return (isLayered ? "a" : "") + (isCube && !isSurface ? "cube" : utostr(dimensions) + "d");
  }

  Value *channelAddress(unsigned channel) {
    return builder.CreateConstInBoundsGEP1_32(channelType, texel, channel);
  }

  void storeTexel(ArrayRef<Value *> registers) {
    for (unsigned i = 0; i < channels; ++i)
      builder.CreateStore(ptxType == 'f' ? registers[i]
                                         : builder.CreateTrunc(registers[i], channelType),
                          channelAddress(i));
  }

  SmallVector<Value *> nextGradient() {
    Value *gradient = next();
    if (dimensions == 1)
      return {gradient};
    SmallVector<Value *> parts;
    for (unsigned i = 0; i < dimensions; ++i)
      parts.push_back(builder.CreateLoad(
          builder.getFloatTy(),
          builder.CreateConstInBoundsGEP1_32(builder.getFloatTy(), gradient, i)));
    return parts;
  }

  void fetch(const std::string &opcode) {
    Statement ptx;
    bool isSparse = name.ends_with("_sparse");
    std::string results =
        "{" + ptx.results(ptxType == 'f' ? builder.getFloatTy() : builder.getInt32Ty(), 4) + "}";
    std::string resident = isSparse ? ptx.results(builder.getInt16Ty(), 1) : "";
    std::string operands = "[" + ptx.operand(object);
    operands += ", " + ptx.vector(position) + "]";
    if (opcode == "tex.level")
      operands += ", " + ptx.operand(next());
    for (int axis = 0; axis < 2 && opcode == "tex.grad"; ++axis)
      operands += ", " + ptx.vector(nextGradient());

    std::string text = formatv("{0}.{1}.v4.{2}32.{3} {4}{5}, {6};", opcode, geometry(), ptxType,
                               name.ends_with("fetch") ? "s32" : "f32", results,
                               isSparse ? "|resident" : "", operands);
    if (isSparse)
      text = "{ .reg .pred resident; " + text + " selp.u16 " + resident + ", 1, 0, resident; }";
    SmallVector<Value *> values = ptx.emit(builder, text, /*ordered=*/false);
    storeTexel(values);
    if (isSparse)
      builder.CreateStore(builder.CreateTrunc(values.back(), builder.getInt8Ty()), next());
  }

  void accessSurface(StringRef boundary) {
    Statement ptx;
    unsigned bits = channelType->getScalarSizeInBits();
    Type *holder = builder.getIntNTy(std::max(bits, 16U));
    std::string suffix = formatv(".b.{0}{1}.b{2}.{3} ", geometry(),
                                 channels > 1 ? ".v" + utostr(channels) : "", bits, boundary);
    auto address = [&] {
      std::string handle = ptx.operand(object);
      return "[" + handle + ", " + ptx.vector(position) + "]";
    };
    if (name.ends_with("read")) {
      std::string results = "{" + ptx.results(holder, channels) + "}, ";
      storeTexel(ptx.emit(builder, "suld" + suffix + results + address() + ";", /*ordered=*/true));
      return;
    }
    SmallVector<Value *> values;
    for (unsigned i = 0; i < channels; ++i)
      values.push_back(
          builder.CreateZExt(builder.CreateLoad(channelType, channelAddress(i)), holder));
    std::string place = address();
    ptx.emit(builder, "sust" + suffix + place + ", " + ptx.vector(values) + ";", /*ordered=*/true);
  }

  CallInst &call;
  IRBuilder<> builder;
  unsigned consumed = 0;
  StringRef name;
  unsigned channels, dimensions;
  Type *channelType;
  char ptxType;
  Value *texel, *object;
  bool isSurface, isCube, isLayered;
  SmallVector<Value *> position;
};

} // namespace

void lowerTextureCalls(Module &module) {
  for (Function &function : module)
    if (function.getName().starts_with("_Z16__warpcc_textureI"))
      for (CallInst *call : callsTo(function))
        ImageCall(*call).lower();
}

} // namespace warpcc
