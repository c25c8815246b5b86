#include "passes/Polynomial.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warpcc {

// Limits that keep the cost linear on code that is not index arithmetic.
constexpr size_t maxTermCount = 24, maxDegree = 6, maxExpressionDepth = 200;

static void addTerm(Polynomial &sum, const Monomial &monomial, uint64_t coefficient) {
  int64_t &total = sum.terms[monomial];
  total = int64_t(uint64_t(total) + coefficient);
  if (total == 0)
    sum.terms.erase(monomial);
}

Polynomial::Polynomial(int64_t constant) { addTerm(*this, {}, constant); }

Polynomial Polynomial::operator+(const Polynomial &other) const {
  Polynomial sum = *this;
  for (const auto &[monomial, coefficient] : other.terms)
    addTerm(sum, monomial, coefficient);
  return sum;
}

Polynomial Polynomial::operator*(const Polynomial &other) const {
  Polynomial product;
  for (const auto &[left, a] : terms)
    for (const auto &[right, b] : other.terms) {
      Monomial merged;
      std::ranges::merge(left, right, back_inserter(merged));
      addTerm(product, merged, uint64_t(a) * uint64_t(b));
    }
  return product;
}

int64_t Polynomial::constantTerm() const {
  return !terms.empty() && terms.begin()->first.empty() ? terms.begin()->second : 0;
}

std::optional<int64_t> Polynomial::asConstant() const {
  int64_t constant = constantTerm();
  return terms.size() == (constant != 0) ? std::optional(constant) : std::nullopt;
}

const Polynomial &Polynomials::of(Value *value, Extension extension) {
  if (value->getType()->getScalarSizeInBits() >= 64)
    extension = Extension::None;
  if (auto found = known.find({value, extension}); found != known.end())
    return found->second;
  SaveAndRestore deeper(depth, depth + 1);
  return known[{value, extension}] = expand(value, extension);
}

Polynomial Polynomials::expand(Value *value, Extension extension) {
  using enum Extension;
  auto opaque = [&] { return Polynomial(Factor{factorCount++, value, extension}); };
  if (!value->getType()->isIntegerTy() || value->getType()->getIntegerBitWidth() > 64)
    return opaque();
  if (auto *constant = dyn_cast<ConstantInt>(value))
    return Polynomial(extension == Zero ? int64_t(constant->getZExtValue())
                                        : constant->getSExtValue());
  auto *operation = dyn_cast<Instruction>(value);
  if (!operation || depth > maxExpressionDepth)
    return opaque();

  Value *left = nullptr, *right = nullptr;
  if (match(value, m_SExtLike(m_Value(left))) && (extension != Zero || isa<ZExtInst>(value)))
    return of(left, Sign);
  if (match(value, m_ZExt(m_Value(left))))
    return of(left, Zero);
  // Both extensions agree on a value that is not negative; one name for it lets terms cancel.
  if (extension == Zero && isKnownNonNegative(value, layout))
    return of(value, Sign);

  auto *flags = dyn_cast<OverflowingBinaryOperator>(value);
  bool isExact =
      extension == None ||
      (flags && (extension == Sign ? flags->hasNoSignedWrap() : flags->hasNoUnsignedWrap()));
  uint64_t shift = 0;
  Polynomial result;
  if (match(value, m_DisjointOr(m_Value(left), m_Value(right))) ||
      (isExact && match(value, m_Add(m_Value(left), m_Value(right)))))
    result = Polynomial(of(left, extension)) + of(right, extension);
  else if (extension != Zero && match(value, m_Not(m_Value(left))))
    result = Polynomial(-1) - of(left, extension);
  else if (isExact && match(value, m_Sub(m_Value(left), m_Value(right))))
    result = Polynomial(of(left, extension)) - of(right, extension);
  else if (isExact && match(value, m_Mul(m_Value(left), m_Value(right))))
    result = Polynomial(of(left, extension)) * of(right, extension);
  else if (isExact && match(value, m_Shl(m_Value(left), m_ConstantInt(shift))) && shift < 63)
    result = of(left, extension) * Polynomial(int64_t(1) << shift);
  else
    return opaque();
  bool isSmall = result.terms.size() <= maxTermCount &&
                 all_of(result.terms, [](auto &term) { return term.first.size() <= maxDegree; });
  return isSmall ? result : opaque();
}

Address Polynomials::decomposeAddress(Value *pointer) {
  Polynomial offset;
  while (auto *gep = dyn_cast<GEPOperator>(pointer)) {
    unsigned bits = layout.getIndexTypeSizeInBits(gep->getType());
    SmallMapVector<Value *, APInt, 4> indices;
    APInt constant(bits, 0);
    if (!gep->collectOffset(layout, bits, indices, constant))
      break;
    offset = offset + Polynomial(constant.getSExtValue());
    for (auto &[index, scale] : indices) {
      bool isWidened = index->getType()->getScalarSizeInBits() < bits;
      offset = offset + of(index, isWidened ? Extension::Sign : Extension::None) *
                            Polynomial(scale.getSExtValue());
    }
    pointer = gep->getPointerOperand();
  }
  return {pointer, offset};
}

} // namespace warpcc
