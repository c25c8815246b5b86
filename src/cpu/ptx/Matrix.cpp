// PTX's tensor core instructions. The runtime does the work, on a lane's registers laid out in memory.
#include "cpu/ptx/Instructions.h"

using namespace llvm;

namespace warpcc::cpu::ptx {

static MatrixShape takeShape(Emitter &e) {
  e.ignore({"sync", "aligned"});
  MatrixShape shape{};
  bool found = e.takeIf([&](StringRef text) {
    shape.k = 0;
    return text.consume_front("m") && !text.consumeInteger(10, shape.m) &&
           text.consume_front("n") && !text.consumeInteger(10, shape.n) &&
           (text.empty() || (text.consume_front("k") && !text.getAsInteger(10, shape.k)));
  });
  if (!found || !has_single_bit(shape.m) || !has_single_bit(shape.n) || shape.m < 8 ||
      shape.n < 8 || shape.m * shape.n > maxMatrixResults ||
      std::max(shape.m, shape.n) * shape.k > maxMatrixElements)
    e.unsupported();
  return shape;
}

static MatrixElement elementOf(Emitter &e, DataType type) {
  constexpr StringLiteral names[] = {"f64", "f32", "tf32", "f16", "bf16", "e4m3", "e5m2",
                                     "s32", "s8",  "u8",   "s4",  "u4",   "b1"};
  const auto *name = find_if(names, [&](StringRef name) { return DataType::parse(name) == type; });
  if (name == std::end(names))
    e.unsupported();
  return MatrixElement(name - names);
}

static MatrixFragment describe(Emitter &e, MatrixShape shape, MatrixRole role, DataType type) {
  unsigned rows = role == MatrixRole::B ? shape.k : shape.m;
  unsigned columns = role == MatrixRole::A ? shape.k : shape.n;
  unsigned bytes = rows * columns * type.bits / 8 / lanesPerWarp;
  // Each lane holds whole registers, in a pattern that is four registers deep.
  if (bytes == 0 || bytes % 4 != 0 || !has_single_bit(shape.k))
    e.unsupported();
  // wmma holds its half inputs in eight registers, whatever the shape.
  if (e.opcode() == "wmma" && type.format == halfFormat && role != MatrixRole::Accumulator)
    bytes = 32;
  return {shape, role, elementOf(e, type), uint16_t(bytes)};
}

template <class Record> static Constant *addRecord(Emitter &e, const Record &record) {
  ArrayRef bytes(reinterpret_cast<const uint8_t *>(&record), sizeof record);
  GlobalVariable *constant =
      addConstant(e.lowering.module, ConstantDataArray::get(e.getContext(), bytes));
  constant->setAlignment(Align(alignof(Record)));
  return constant;
}

namespace {

/// Registers, side by side in memory.
class RegisterFile {
public:
  RegisterFile(Emitter &e, DataType element, unsigned bytes)
      : e(e), registerType(DataType::ofWidth(std::max(element.bits, 32U))), size(bytes),
        memory(e.temporary(ArrayType::get(e.getInt64Ty(), divideCeil(bytes, 8)))) {}

  /// The operands from `first` up to `end` must fill the file from `offset` on.
  void fill(unsigned offset, unsigned first, unsigned end) {
    for (unsigned index = first; index < end; ++index)
      for (const Operand &element : Emitter::elements(e.operand(index))) {
        e.CreateStore(e.read(element, registerType), e.offsetBy(memory, e.word(offset)));
        offset += registerType.bits / 8;
      }
    requireSize(offset, size);
  }

  void writeResult(unsigned bytes) {
    unsigned offset = 0;
    for (const Operand &element : Emitter::elements(e.operand(0))) {
      Value *place = e.offsetBy(memory, e.word(offset));
      e.write(element, e.term(e.CreateLoad(e.getIntNTy(registerType.bits), place)));
      offset += registerType.bits / 8;
    }
    requireSize(offset, bytes);
  }

  Value *address() const { return memory; }

private:
  void requireSize(unsigned actual, unsigned expected) {
    if (actual != expected)
      e.unsupported(" with this number of registers");
  }

  Emitter &e;
  DataType registerType;
  unsigned size;
  Value *memory;
};

} // namespace

static void loadOrStore(Emitter &e, MatrixShape shape, bool stores) {
  auto role = MatrixRole(std::min(e.require({"a", "b", "c", "d"}), 2U));
  MatrixFragment fragment = describe(e, shape, role, e.type());
  bool rowMajor = e.require({"col", "row"});
  Value *memory = e.address(stores ? 0 : 1, e.takeSpace());
  IrValue stride = e.operandCount() > 2 ? e.read(2) : e.word(0);
  RegisterFile file(e, e.type(), fragment.bytes);
  if (stores) {
    file.fill(0, 1, 2);
    e.call(PRIMITIVE(matrix_store), addRecord(e, fragment), file.address(), memory, stride,
           rowMajor, e.site());
  } else {
    e.call(PRIMITIVE(matrix_load), addRecord(e, fragment), file.address(), memory, stride, rowMajor,
           e.site());
    file.writeResult(fragment.bytes);
  }
}

/// The types of D, A, B and C. Short forms name those of D and C for halves, and else the inputs'.
static std::array<DataType, 4> productTypes(Emitter &e) {
  if (e.typeCount() == 4)
    return {e.type(0), e.type(1), e.type(2), e.type(3)};
  DataType first = e.type(0), last = e.type(e.typeCount() == 2), half = *DataType::parse("f16");
  if (first.isFloat() && e.typeCount() == 2)
    return {first, half, half, last};
  DataType sum = first.bits == 64 ? first : *DataType::parse(first.isFloat() ? "f32" : "s32");
  return {sum, first, last, sum};
}

static void multiply(Emitter &e, MatrixShape shape) {
  auto [d, a, b, c] = productTypes(e);
  // How the inputs lay in memory does not matter once they are in registers.
  e.ignore({"row", "col", "rn", "popc", "and"});
  MatrixMode mode = e.take("xor")         ? MatrixMode::XorPopc
                    : e.take("satfinite") ? MatrixMode::Saturate
                                          : MatrixMode::Plain;
  MatrixProduct product{describe(e, shape, MatrixRole::Accumulator, d),
                        describe(e, shape, MatrixRole::A, a), describe(e, shape, MatrixRole::B, b),
                        describe(e, shape, MatrixRole::Accumulator, c), uint16_t(mode)};
  RegisterFile file(e, d, product.d.bytes + product.a.bytes + product.b.bytes + product.c.bytes);
  file.fill(product.d.bytes, 1, e.operandCount());
  e.call(PRIMITIVE(matrix_multiply), addRecord(e, product), file.address(), e.site());
  file.writeResult(product.d.bytes);
}

static void warpMatrix(Emitter &e) {
  MatrixShape shape = takeShape(e);
  unsigned action = e.require({"load", "store", "mma"});
  if (action == 2)
    multiply(e, shape);
  else
    loadOrStore(e, shape, action == 1);
}

struct Cell {
  IrValue row, column;
};

/// Where in an 8 by 8 matrix the low or high half of this lane's register belongs.
static Cell cellOf(Emitter &e, unsigned half, bool transposed) {
  IrValue across = e.laneId() / 4, along = e.laneId() % 4 * 2 + half;
  return transposed ? Cell{along, across} : Cell{across, along};
}

static void requireSmallTiles(Emitter &e) {
  e.ignore({"sync", "aligned"});
  e.require({"m8n8"});
  if (e.type().bits != 16)
    e.unsupported();
}

/// ldmatrix and stmatrix. Each lane names one row of one matrix.
static void moveTiles(Emitter &e) {
  requireSmallTiles(e);
  bool stores = e.opcode() == "stmatrix", transposed = e.take("trans");
  unsigned count = 1 << e.require({"x1", "x2", "x4"});
  IrValue ownRow = e.term(e.address(stores ? 0 : 1, e.takeSpace())), all = e.word(~0U);
  for (auto [matrix, operand] : enumerate(e.elements(e.operand(stores ? 1 : 0), count))) {
    Terms halves;
    IrValue row = ownRow;
    for (unsigned half : {0, 1}) {
      Cell cell = cellOf(e, half, transposed);
      if (half == 0 || transposed)
        row = shuffle(e, all, ownRow.asInteger(), cell.row + 8 * matrix).as(ownRow.type());
      Value *place = e.offsetBy(row, cell.column * 2);
      if (stores)
        e.CreateStore(e.read(operand, DataType{}).part(half, 16), place);
      else
        halves.push_back(e.term(e.CreateLoad(e.getInt16Ty(), place)));
    }
    if (!stores)
      e.write(operand, concatenate(halves));
  }
  e.call(PRIMITIVE(warp), WarpOp::Sync, all, 0, 0, e.site());
}

static void transposeTile(Emitter &e) {
  requireSmallTiles(e);
  e.require({"trans"});
  Terms halves;
  for (unsigned half : {0, 1}) {
    auto [row, column] = cellOf(e, half, true);
    IrValue pair = shuffle(e, e.word(~0U), e.read(1), row * 4 + column / 2);
    halves.push_back((pair >> column % 2 * 16).resize(16));
  }
  e.write(concatenate(halves));
}

Handlers matrixInstructions() {
  static constexpr Handler handlers[] = {
      {"wmma", warpMatrix},         {"mma", [](Emitter &e) { multiply(e, takeShape(e)); }},
      {"ldmatrix", moveTiles},      {"stmatrix", moveTiles},
      {"movmatrix", transposeTile},
  };
  return handlers;
}

} // namespace warpcc::cpu::ptx
