// An asm statement becomes IR in its place. Its operands are copied into registers, each instruction
// goes to the handler of its opcode, a guard or a branch splits the block, and the outputs are read
// back. An intrinsic takes the same path, as the text of the instruction that it stands for.
#include "cpu/ptx/LowerPtx.h"

#include "cpu/ptx/Instructions.h"
#include "cpu/ptx/Intrinsics.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>

using namespace llvm;

namespace warpcc::cpu {
namespace {

using namespace ptx;

const Handler *findHandler(const Operation &operation) {
  static const auto index = [](std::initializer_list<Handlers> families) {
    StringMap<const Handler *> byOpcode;
    for (Handlers family : families)
      for (const Handler &handler : family)
        byOpcode[handler.opcode] = &handler;
    return byOpcode;
  };
  static const auto forFloats = index({floatInstructions()});
  static const auto others = index(
      {integerInstructions(), bitInstructions(), comparisonInstructions(), conversionInstructions(),
       videoInstructions(), memoryInstructions(), asyncInstructions(), collectiveInstructions(),
       matrixInstructions(), textureInstructions()});
  SmallVector<DataType, 4> types;
  for (StringRef modifier : operation.modifiers)
    if (std::optional<DataType> type = DataType::parse(modifier))
      types.push_back(*type);
  if (types.size() == 1 && types[0].isFloat() && forFloats.contains(operation.opcode))
    return forFloats.lookup(operation.opcode);
  return others.lookup(operation.opcode);
}

/// One asm statement, or one call of an intrinsic.
class StatementLowering {
public:
  StatementLowering(Lowering &lowering, Registers &registers, CallInst &call)
      : lowering(lowering), registers(registers), call(call) {}

  void run(ArrayRef<Statement> statements) {
    if (!bindArguments())
      return;
    for (const Statement &statement : statements)
      std::visit([&](const auto &each) { lower(each); }, statement);
    for (auto [branch, label] : branches) {
      if (BasicBlock *target = labels.lookup(label))
        branch->setSuccessor(0, target);
      else
        refuse("the label '" + label + "' must be in the same asm statement as the branch to it");
    }
    replaceCall();
  }

private:
  void refuse(const Twine &message) { lowering.refuse(call, message); }

  Type *resultType(unsigned index) const {
    return call.getType()->isStructTy() ? call.getType()->getStructElementType(index)
                                        : call.getType();
  }

  bool bindArguments() {
    DeviceBuilder ir(lowering, &call);
    registers.arguments.clear();
    auto bind = [&](Type *type, Value *input) {
      unsigned bits = type->isPointerTy() ? 64 : unsigned(type->getPrimitiveSizeInBits());
      registers.arguments.push_back({registers.create(ir, std::max(bits, 1U)), input});
      return bits != 0;
    };
    bool inRegisters = true;
    unsigned outputs = resultCount(*call.getFunctionType());
    for (unsigned index = 0; index < outputs; ++index)
      inRegisters &= bind(resultType(index), nullptr);
    for (Value *input : call.args())
      inRegisters &= bind(input->getType(), input);

    InlineAsm::ConstraintInfoVector constraints;
    if (auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand()))
      constraints = assembly->ParseConstraints();
    if (!inRegisters || any_of(constraints, [](const auto &each) { return each.isIndirect; })) {
      refuse("the operands of inline PTX must be numbers or pointers, in registers");
      return false;
    }
    for (auto [slot, input] : drop_begin(registers.arguments, outputs))
      ir.CreateStore(ir.term(input).asInteger(), slot);
    // "+r" is an output, and an input that starts out in the same register.
    for (auto [index, constraint] : enumerate(constraints))
      if (constraint.hasMatchingInput()) {
        AllocaInst *slot = registers.arguments[index].slot;
        Registers::Argument &tied = registers.arguments[constraint.MatchingInput];
        unsigned bits = slot->getAllocatedType()->getIntegerBitWidth();
        ir.CreateStore(ir.term(tied.input).asInteger().resize(bits), slot);
        tied = {slot, nullptr};
      }
    return true;
  }

  void replaceCall() {
    DeviceBuilder ir(lowering, &call);
    Value *result = PoisonValue::get(call.getType());
    for (unsigned index : seq(resultCount(*call.getFunctionType()))) {
      AllocaInst *slot = registers.arguments[index].slot;
      Value *part = ir.term(ir.CreateLoad(slot->getAllocatedType(), slot)).as(resultType(index));
      result = call.getType()->isStructTy() ? ir.CreateInsertValue(result, part, index) : part;
    }
    call.replaceAllUsesWith(result);
    call.eraseFromParent();
  }

  void lower(Brace brace) {
    if (brace == Brace::Open)
      registers.openScope();
    else if (!registers.closeScope())
      refuse("inline PTX closes a brace that is not open");
  }

  void lower(const Declaration &declaration) {
    std::optional<DataType> type = DataType::parse(declaration.type);
    if (!type)
      return refuse("the CPU target does not support PTX registers of type '." + declaration.type +
                    "'");
    DeviceBuilder ir(lowering, &call);
    for (const std::string &name : declaration.names)
      registers.declare(ir, name, type->totalBits());
  }

  void lower(const Label &label) {
    if (!labels.try_emplace(label.name, call.getParent()->splitBasicBlock(&call)).second)
      refuse("the label '" + label.name + "' stands twice in one asm statement");
  }

  void lower(const Operation &operation) {
    Emitter e(lowering, &call, registers, operation);
    Value *guard =
        operation.guard ? e.read(*operation.guard, DataType::ofWidth(1)) : e.word(1).resize(1);
    if (operation.opcode == "bra") {
      e.ignore({"uni"});
      BasicBlock *head = call.getParent(), *rest = head->splitBasicBlock(&call);
      auto *branch = BranchInst::Create(rest, rest, guard);
      ReplaceInstWithInst(head->getTerminator(), branch);
      branches.emplace_back(branch, e.operand(0).text);
    } else if (const Handler *handler = findHandler(operation)) {
      if (operation.guard)
        e.SetInsertPoint(SplitBlockAndInsertIfThen(guard, &call, false));
      handler->emit(e);
    } else {
      e.unsupported();
    }
    if (std::string failure = e.finish(); !failure.empty())
      refuse(failure);
  }

  Lowering &lowering;
  Registers &registers;
  CallInst &call;
  StringMap<BasicBlock *> labels;
  SmallVector<std::pair<BranchInst *, StringRef>> branches;
};

class ModuleLowering {
public:
  explicit ModuleLowering(Lowering &lowering) : lowering(lowering) {}

  void lower(Function &function) {
    EliminateUnreachableBlocks(function);
    // In this order a register's declaration comes before its uses.
    std::vector<CallInst *> calls;
    for (BasicBlock *block : ReversePostOrderTraversal(&function))
      for (Instruction &instruction : *block)
        if (auto *call = dyn_cast<CallInst>(&instruction); call && isPtx(*call))
          calls.push_back(call);
    Registers registers;
    for (CallInst *call : calls) {
      const Parsed &parsed = parsedFor(*call->getCalledOperand());
      if (parsed.failure.empty())
        StatementLowering(lowering, registers, *call).run(parsed.statements);
      else
        lowering.refuse(*call, parsed.failure);
    }
    registers.promote(function);
  }

private:
  struct Parsed {
    std::string text, failure;
    std::vector<Statement> statements;
  };

  static bool isTrap(Intrinsic::ID id) {
    return id == Intrinsic::trap || id == Intrinsic::debugtrap;
  }

  static bool isPtx(const CallInst &call) {
    return call.isInlineAsm() || isTrap(call.getIntrinsicID()) ||
           (isa<IntrinsicInst>(call) && call.getCalledFunction()->isTargetIntrinsic());
  }

  const Parsed &parsedFor(Value &callee) {
    auto [entry, isNew] = parsedByCallee.try_emplace(&callee);
    Parsed &parsed = entry->second;
    if (!isNew)
      return parsed;
    if (auto *assembly = dyn_cast<InlineAsm>(&callee))
      parsed.text = assembly->getAsmString();
    else if (isTrap(cast<Function>(callee).getIntrinsicID()))
      parsed.text = "trap;";
    else if (std::optional<std::string> text = ptxOfIntrinsic(cast<Function>(callee)))
      parsed.text = *text;
    else
      parsed.failure =
          ("the CPU target does not support the intrinsic '" + callee.getName() + "'").str();
    if (Error error = parse(parsed.text).moveInto(parsed.statements))
      parsed.failure = toString(std::move(error));
    return parsed;
  }

  Lowering &lowering;
  /// Statements point into their text, so entries must not move.
  std::map<Value *, Parsed> parsedByCallee;
};

} // namespace

void lowerPtx(Lowering &lowering) {
  ModuleLowering statements(lowering);
  for (Function &function : lowering.module)
    if (!function.isDeclaration())
      statements.lower(function);
  for (Function &function : make_early_inc_range(lowering.module))
    if (function.isTargetIntrinsic() && function.use_empty())
      function.eraseFromParent();
}

} // namespace warpcc::cpu
