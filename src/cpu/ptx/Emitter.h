#pragma once

#include "cpu/ptx/DataType.h"
#include "cpu/ptx/Registers.h"

namespace warpcc::cpu::ptx {

using Names = std::initializer_list<llvm::StringRef>;

/// One PTX instruction on its way to IR. Its handler takes the modifiers that it understands, and
/// reads and writes operands as integers. Whatever it leaves untouched gets the instruction refused.
/// After a failure reads give placeholders, so that handlers need not check each step.
class Emitter : public DeviceBuilder {
public:
  Emitter(Lowering &lowering, llvm::Instruction *before, Registers &registers,
          const Operation &operation);

  llvm::StringRef opcode() const { return operation.opcode; }

  bool take(llvm::StringRef modifier);
  /// Takes the first modifier that is one of `names`, and says which.
  std::optional<unsigned> takeOneOf(Names names);
  /// The same, but fails if there is none.
  unsigned require(Names names);
  /// For modifiers that cannot change a result here. A name that ends in `::` is a prefix.
  void ignore(Names names);
  /// Takes the first modifier for which `accept` is true.
  bool takeIf(llvm::function_ref<bool(llvm::StringRef)> accept);
  Rounding takeRounding();
  /// The address space that a modifier names, or the generic one.
  unsigned takeSpace();
  /// 4 for .v4, and 1 without such a modifier.
  unsigned takeVectorSize();

  DataType type(unsigned index = 0);
  size_t typeCount() const { return types.size(); }

  const Operand &operand(unsigned index);
  size_t operandCount() const { return operation.operands.size(); }
  /// The parts of `{a, b}` or `[a, b]`, or else the operand alone.
  static llvm::ArrayRef<Operand> elements(const Operand &operand);
  /// The same, but fails unless there are `count`.
  llvm::ArrayRef<Operand> elements(const Operand &operand, size_t count);

  IrValue read(const Operand &source, DataType type);
  IrValue read(unsigned index, DataType type) { return read(operand(index), type); }
  IrValue read(unsigned index, unsigned bits = 32) { return read(index, DataType::ofWidth(bits)); }
  /// A pointer into `space`, from an operand in brackets.
  llvm::Value *address(unsigned index, unsigned space);

  /// A register may be wider than the value.
  void write(const Operand &destination, IrValue value, bool isSigned = false);
  void write(IrValue value, bool isSigned = false) { write(operand(0), value, isSigned); }
  /// For a destination of the form `a` or `a|b`.
  void writePair(IrValue first, IrValue second);

  /// Writes `compute` of the operands after the first, applied to each lane of a packed type.
  void writeLanes(DataType type, unsigned sourceCount,
                  llvm::function_ref<IrValue(llvm::ArrayRef<IrValue>)> compute);

  void unsupported(const llvm::Twine &detail = "");
  bool failed() const { return !failure.empty(); }
  /// What is wrong with the instruction, or nothing.
  std::string finish();

  Registers &registers;

private:
  void malformed(const llvm::Twine &detail);
  IrValue evaluate(const Operand &source);
  IrValue evaluateOperator(const Operand &source);

  const Operation &operation;
  llvm::SmallVector<llvm::StringRef, 6> modifiers;
  llvm::SmallVector<DataType, 4> types;
  size_t operandsUsed = 0;
  std::string failure;
};

} // namespace warpcc::cpu::ptx
