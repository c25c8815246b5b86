// PTX as it stands in an asm statement, parsed but not yet understood.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <optional>
#include <variant>
#include <vector>

namespace warpcc::cpu::ptx {

struct Operand {
  enum class Kind {
    Integer,
    Float,    ///< `number` holds a double's bits.
    Single,   ///< 0f3F800000: `number` holds a float's bits.
    Argument, ///< $3: `number` says which of the asm statement's operands.
    Name,     ///< A register, a label, or the sink `_`.
    Operator, ///< `text` applied to one, two or three `parts`. Also `p|q` and `!p`.
    Vector,   ///< {a, b}
    Address,  ///< [a + 4], or [texture, {x, y}]
  };

  Kind kind = Kind::Integer;
  uint64_t number = 0;
  llvm::StringRef text;
  /// What follows the dot in `%tid.x` or `$1.b0`.
  llvm::StringRef selector;
  std::vector<Operand> parts;

  bool isOperator(llvm::StringRef spelling, size_t arity) const {
    return kind == Kind::Operator && text == spelling && parts.size() == arity;
  }
};

struct Operation {
  std::optional<Operand> guard;
  llvm::StringRef opcode;
  llvm::SmallVector<llvm::StringRef, 6> modifiers;
  std::vector<Operand> operands;

  /// Such as "add.rn.f32".
  std::string spelling() const;
};

struct Declaration {
  llvm::StringRef type;
  std::vector<std::string> names;
};

struct Label {
  llvm::StringRef name;
};

/// Braces need not balance: one asm statement may open a scope that a later one closes.
enum class Brace { Open, Close };

using Statement = std::variant<Operation, Declaration, Label, Brace>;

/// Takes the text of an LLVM inline asm, which the result points into.
llvm::Expected<std::vector<Statement>> parse(llvm::StringRef text);

} // namespace warpcc::cpu::ptx
