// What nvcc allows in the text of an `asm` statement and Clang does not:
//
//   asm("mov.u32 %0, %laneid;" : "=r"(lane));              a register's % need not be doubled
//   asm("add%1.f32 %0, %2, %2;" : "=f"(r) : "C"(mode) ...  a constant string becomes part of the text
#include "frontend/dialect/Hooks.h"

#include <llvm/ADT/StringExtras.h>

#include <map>

namespace warpcc::dialect {

/// Stands for "C" in a template, until its operand has a value. Clang reads it as "anything".
constexpr llvm::StringLiteral pendingText = "X#C";

static StringLiteral *withText(ASTContext &context, const StringLiteral &original, StringRef text) {
  return StringLiteral::Create(context, text, StringLiteralKind::Ordinary, false,
                               context.getStringLiteralArrayType(context.CharTy, text.size()),
                               {original.tokloc_begin(), original.tokloc_end()});
}

static std::optional<std::string> constantString(Sema &sema, Expr *operand) {
  ExprResult pointer = sema.DefaultFunctionArrayLvalueConversion(operand);
  if (pointer.isInvalid() || !pointer.get()->getType()->isPointerType())
    return std::nullopt;
  return pointer.get()->tryEvaluateString(sema.getASTContext());
}

/// Doubles each % that starts no operand, and writes out the operands that are text.
static std::string expand(StringRef text, const std::map<unsigned, std::string> &strings) {
  std::string result;
  while (text.contains('%')) {
    auto [before, after] = text.split('%');
    result += before;
    text = after;
    if (unsigned operand = 0; !after.consumeInteger(10, operand) && strings.contains(operand)) {
      result += expand(strings.at(operand), {});
      text = after;
    } else if (!text.empty() && (llvm::isDigit(text[0]) || text[0] == '[' || text[0] == '=')) {
      result += '%';
    } else {
      result += "%%";
      text.consume_front("%");
    }
  }
  return result + text.str();
}

StmtResult buildAsm(Sema &sema, SourceLocation start, bool isSimple, bool isVolatile,
                    unsigned outputs, unsigned inputs, IdentifierInfo **names,
                    MultiExprArg constraints, MultiExprArg operands, Expr *text,
                    MultiExprArg clobbers, unsigned labels, SourceLocation end) {
  auto build = [&] {
    return stock::buildAsm(sema, start, isSimple, isVolatile, outputs, inputs, names, constraints,
                           operands, text, clobbers, labels, end);
  };
  // Each side reports faults only in the code that it emits.
  const auto *literal = dyn_cast<StringLiteral>(text);
  if (isSimple || !literal || !sema.getLangOpts().CUDAIsDevice ||
      sema.CUDA().CurrentTarget() == CUDAFunctionTarget::Host)
    return build();

  ASTContext &context = sema.getASTContext();
  std::map<unsigned, std::string> strings;
  for (unsigned i = outputs; i < outputs + inputs; ++i) {
    const auto *constraint = dyn_cast<StringLiteral>(constraints[i]);
    if (!constraint || (constraint->getString() != "C" && constraint->getString() != pendingText))
      continue;
    if (sema.CurContext->isDependentContext()) {
      constraints[i] = withText(context, *constraint, pendingText);
      continue;
    }
    std::optional<std::string> value = constantString(sema, operands[i]);
    if (!value) {
      sema.Diag(operands[i]->getExprLoc(),
                sema.getDiagnostics().getCustomDiagID(
                    DiagnosticsEngine::Error,
                    "the operand of a \"C\" constraint must be a constexpr array of char"));
      return StmtError();
    }
    strings[i] = *value;
    // An unused operand keeps the others' numbers.
    constraints[i] = withText(context, *constraint, "n");
    operands[i] = sema.ActOnIntegerConstant(operands[i]->getExprLoc(), 0).get();
  }

  if (std::string expanded = expand(literal->getString(), strings);
      expanded != literal->getString())
    text = withText(context, *literal, expanded);
  return build();
}

} // namespace warpcc::dialect
