// PTX's texture and surface instructions, as calls of the runtime.
#include "cpu/ptx/Instructions.h"

#include "runtime/cpu/texture/DeviceCalls.h"

using namespace llvm;

namespace warpcc::cpu::ptx {
namespace {

/// An operand of the form [image, {layer, x, y, z}].
struct ImageAccess {
  ImageAccess(Emitter &e, unsigned index, DataType coordinate)
      : geometry(Geometry(e.require({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"}))),
        image(e.read(e.elements(e.operand(index), 2)[0], DataType::ofWidth(64))), layer(e.word(0)) {
    constexpr unsigned axesOf[] = {1, 2, 3, 1, 2, 3, 3};
    ArrayRef<Operand> given = Emitter::elements(e.elements(e.operand(index), 2)[1]);
    if (isLayered())
      layer = e.read(given.consume_front(), DataType{});
    unsigned axes = axesOf[size_t(geometry)];
    if (given.size() < axes)
      e.unsupported(" with so few coordinates");
    for (const Operand &axis : given.take_front(axes))
      position.push_back(e.read(axis, coordinate).resize(32));
    position.resize(3, e.word(0));
  }

  bool isLayered() const {
    return is_contained({Geometry::Lines, Geometry::Planes, Geometry::Cubes}, geometry);
  }

  Geometry geometry;
  IrValue image, layer;
  Terms position;
};

FetchKind takeFetchKind(Emitter &e) {
  if (e.opcode() == "tld4")
    return FetchKind(unsigned(FetchKind::GatherRed) + e.require({"r", "g", "b", "a"}));
  if (std::optional<unsigned> gradient = e.takeOneOf({"level", "grad"}))
    return *gradient ? FetchKind::Gradient : FetchKind::Level;
  e.ignore({"base"});
  return e.type(1).isFloat() ? FetchKind::Base : FetchKind::Integer;
}

void fetch(Emitter &e) {
  e.require({"v4"});
  if (e.type(0).totalBits() != 32)
    e.unsupported();
  FetchKind kind = takeFetchKind(e);
  ImageAccess access(e, 1, e.type(1));
  Value *operands = e.temporary(ArrayType::get(e.getInt32Ty(), sizeof(FetchOperands) / 4));
  auto put = [&](size_t offset, ArrayRef<IrValue> words) {
    for (auto [index, word] : enumerate(words))
      e.CreateStore(word, e.offsetBy(operands, e.word(offset + 4 * index)));
  };
  auto putOperand = [&](size_t offset, unsigned index) {
    Terms words;
    for (const Operand &element : Emitter::elements(e.operand(index)).take_front(3))
      words.push_back(e.read(element, DataType{}));
    put(offset, words);
  };
  put(offsetof(FetchOperands, position), access.position);
  put(offsetof(FetchOperands, layer), access.layer);
  if (kind == FetchKind::Level)
    put(offsetof(FetchOperands, level), e.read(2));
  if (kind == FetchKind::Gradient) {
    putOperand(offsetof(FetchOperands, gradientX), 2);
    putOperand(offsetof(FetchOperands, gradientY), 3);
  }
  Value *texel = e.temporary(e.getInt128Ty());
  e.call(PRIMITIVE(texture_fetch), access.image, access.geometry, kind, operands, texel);
  e.writePair(e.term(e.CreateLoad(e.getInt128Ty(), texel)), e.word(1));
}

void accessSurface(Emitter &e) {
  bool stores = e.opcode() == "sust";
  e.require({"b"});
  ignoreCacheHints(e);
  auto boundary = Boundary(e.require({"zero", "clamp", "trap"}));
  ImageAccess access(e, stores ? 0 : 1, DataType{});
  IrValue x = access.position[0], y = access.position[1];
  IrValue z = access.isLayered() ? access.layer : access.position[2];
  unsigned bits = e.takeVectorSize() * e.type().bits;
  Value *data = e.temporary(e.getIntNTy(bits));
  if (stores) {
    e.CreateStore(e.read(1, bits), data);
    e.call(PRIMITIVE(surface_store), access.image, boundary, x, y, z, data, bits / 8);
  } else {
    e.call(PRIMITIVE(surface_load), access.image, boundary, x, y, z, data, bits / 8);
    e.write(e.term(e.CreateLoad(e.getIntNTy(bits), data)));
  }
}

void query(Emitter &e) {
  unsigned property = e.require(
      {"width", "height", "depth", "array_size", "num_mipmap_levels", "normalized_coords"});
  IrValue image = e.read(e.elements(e.operand(1), 1)[0], DataType::ofWidth(64));
  e.write(e.call(PRIMITIVE(image_query), image, property));
}

} // namespace

Handlers textureInstructions() {
  static constexpr Handler handlers[] = {{"tex", fetch},          {"tld4", fetch},
                                         {"suld", accessSurface}, {"sust", accessSurface},
                                         {"txq", query},          {"suq", query}};
  return handlers;
}

} // namespace warpcc::cpu::ptx
