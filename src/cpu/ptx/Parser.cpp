#include "cpu/ptx/Syntax.h"

#include "support/Error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/bit.h>
#include <llvm/Support/SaveAndRestore.h>

#include <charconv>

using namespace llvm;

namespace warpcc::cpu::ptx {
namespace {

using Kind = Operand::Kind;

constexpr unsigned maxNesting = 200;
constexpr size_t maxRegisters = 1 << 16, maxBytes = 1 << 20;

struct BinaryOperator {
  StringLiteral spelling;
  int precedence;
};

/// As in C. A spelling comes before any other that it starts with.
constexpr BinaryOperator binaryOperators[] = {{"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<<", 8},
                                              {">>", 8}, {"<=", 7}, {">=", 7}, {"|", 3},  {"^", 4},
                                              {"&", 5},  {"<", 7},  {">", 7},  {"+", 9},  {"-", 9},
                                              {"*", 10}, {"/", 10}, {"% ", 10}};

bool isWordCharacter(char c) { return isAlnum(c) || c == '_'; }

class Parser {
public:
  explicit Parser(StringRef text) : rest(text) {}

  Expected<std::vector<Statement>> run() {
    if (rest.size() > maxBytes)
      fail("the CPU target takes at most 1 MB of PTX in one asm statement");
    std::vector<Statement> statements;
    for (skipBlanks(); !rest.empty(); skipBlanks()) {
      if (accept("{"))
        statements.emplace_back(Brace::Open);
      else if (accept("}"))
        statements.emplace_back(Brace::Close);
      else if (accept(".reg"))
        statements.emplace_back(declaration());
      else if (accept(".pragma"))
        rest = rest.split(';').second;
      else if (accept("."))
        fail("the CPU target does not support the PTX directive '." + word() + "'");
      else if (!accept(";"))
        statements.push_back(labelOrOperation());
    }
    if (!failure.empty())
      return userError("{0}", failure);
    return statements;
  }

private:
  /// Drops the rest of the text, which ends every loop.
  void fail(const Twine &message) {
    if (failure.empty())
      failure = message.str();
    rest = "";
  }

  void failExpecting(const Twine &what) {
    StringRef found = rest.take_front(20).take_until([](char c) { return c == '\n'; });
    fail("expected " + what + " in inline PTX, " +
         (found.empty() ? "at its end" : "before '" + found.str() + "'"));
  }

  void skipBlanks() {
    for (rest = rest.ltrim(); rest.starts_with("//") || rest.starts_with("/*"); rest = rest.ltrim())
      rest = rest.split(rest[1] == '/' ? "\n" : "*/").second;
  }

  bool accept(StringRef token) {
    skipBlanks();
    return rest.consume_front(token);
  }

  void expect(StringRef token) {
    if (!accept(token))
      failExpecting("'" + token + "'");
  }

  /// LLVM writes a dollar sign twice, and `%=` as ${:uid}.
  StringRef word() {
    StringRef start = rest;
    rest.consume_front("%");
    do
      rest = rest.drop_while(isWordCharacter);
    while (rest.consume_front("$$") || rest.consume_front("${:uid}") || rest.consume_front("::"));
    return start.drop_back(rest.size());
  }

  StringRef name() {
    skipBlanks();
    StringRef found = word();
    if (found.empty())
      failExpecting("a name");
    return found;
  }

  Declaration declaration() {
    expect(".");
    Declaration result{name()};
    if (accept("."))
      fail("the CPU target does not support PTX registers of type '." + result.type + "'");
    do {
      StringRef stem = name();
      if (!accept("<")) {
        result.names.push_back(stem.str());
        continue;
      }
      unsigned count = 0;
      if (rest.consumeInteger(10, count))
        failExpecting("a count of registers");
      if ((registers += count) > maxRegisters)
        fail("the CPU target takes at most " + Twine(maxRegisters) +
             " PTX registers in one asm statement");
      for (unsigned i = 0; i < count && failure.empty(); ++i)
        result.names.push_back((stem + Twine(i)).str());
      expect(">");
    } while (accept(","));
    expect(";");
    return result;
  }

  Statement labelOrOperation() {
    Operation result;
    if (accept("@"))
      result.guard = unary();
    result.opcode = name();
    if (!result.guard && accept(":"))
      return Label{result.opcode};
    while (accept("."))
      result.modifiers.push_back(name());
    if (!accept(";"))
      result.operands = list(";");
    return result;
  }

  std::vector<Operand> list(StringRef closer) {
    std::vector<Operand> operands;
    do
      operands.push_back(expression());
    while (accept(","));
    expect(closer);
    return operands;
  }

  static Operand apply(StringRef spelling, std::vector<Operand> parts) {
    return {.kind = Kind::Operator, .text = spelling, .parts = std::move(parts)};
  }

  Operand expression() {
    Operand condition = binary(1);
    if (!accept("?"))
      return condition;
    SaveAndRestore deeper(nesting, nesting + 1);
    Operand ifTrue = expression();
    expect(":");
    return apply("?", {condition, ifTrue, expression()});
  }

  Operand binary(int lowestPrecedence) {
    SaveAndRestore restored(nesting);
    for (Operand left = unary();; ++nesting) {
      skipBlanks();
      const auto *next = find_if(binaryOperators, [&](const BinaryOperator &candidate) {
        return rest.starts_with(candidate.spelling);
      });
      if (next == std::end(binaryOperators) || next->precedence < lowestPrecedence)
        return left;
      expect(next->spelling);
      left = apply(next->spelling.rtrim(), {left, binary(next->precedence + 1)});
    }
  }

  Operand unary() {
    SaveAndRestore deeper(nesting, nesting + 1);
    if (nesting > maxNesting)
      fail("an operand in inline PTX is nested more than " + Twine(maxNesting) + " deep");
    for (StringRef sign : {"-", "!", "~"})
      if (accept(sign))
        return apply(sign, {unary()});
    if (accept("+"))
      return unary();
    if (accept("{"))
      return {.kind = Kind::Vector, .parts = list("}")};
    if (accept("["))
      return {.kind = Kind::Address, .parts = list("]")};
    if (accept("(")) {
      Operand inner = expression();
      expect(")");
      return inner;
    }
    if (!rest.empty() && isDigit(rest.front()))
      return literal();
    Operand result = rest.starts_with("$") && !rest.starts_with("$$")
                         ? argument()
                         : Operand{.kind = Kind::Name, .text = name()};
    if (rest.consume_front("."))
      result.selector = word();
    return result;
  }

  /// $1, or ${1:modifier}.
  Operand argument() {
    Operand result{.kind = Kind::Argument};
    expect("$");
    bool braced = rest.consume_front("{");
    if (rest.consumeInteger(10, result.number))
      failExpecting("the number of an operand");
    if (braced)
      rest = rest.split('}').second;
    return result;
  }

  Operand literal() {
    Operand result;
    StringRef afterDigits = rest.drop_while(isDigit);
    bool malformed = false;
    if (rest.starts_with_insensitive("0f") || rest.starts_with_insensitive("0d")) {
      result.kind = toLower(rest[1]) == 'f' ? Kind::Single : Kind::Float;
      rest = rest.drop_front(2);
      malformed = rest.consumeInteger(16, result.number);
    } else if (afterDigits.starts_with(".") || afterDigits.starts_with_insensitive("e")) {
      double value = 0;
      auto [end, error] = std::from_chars(rest.begin(), rest.end(), value);
      malformed = error != std::errc();
      rest = rest.drop_front(end - rest.begin());
      result = {Kind::Float, bit_cast<uint64_t>(value)};
    } else {
      malformed = rest.consumeInteger(0, result.number);
      rest.consume_front("U");
    }
    if (malformed)
      failExpecting("a number");
    return result;
  }

  StringRef rest;
  std::string failure;
  unsigned nesting = 0;
  size_t registers = 0;
};

} // namespace

std::string Operation::spelling() const {
  return modifiers.empty() ? opcode.str() : (opcode + "." + join(modifiers, ".")).str();
}

Expected<std::vector<Statement>> parse(StringRef text) { return Parser(text).run(); }

} // namespace warpcc::cpu::ptx
