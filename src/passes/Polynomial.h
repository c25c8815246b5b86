// Integer expressions in a normal form, so that two of them can be subtracted.
//
// SCEV does this too, but it forgets `nsw` on code that runs conditionally, and nearly all of a
// kernel is under `if (i < n)`. Without `nsw`, a[i + 1] is not known to be next to a[i].
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>

#include <map>

namespace warpcc {

/// How a value narrower than the polynomial is widened.
enum class Extension { None, Sign, Zero };

/// A value that is not looked into.
struct Factor {
  /// Counts up as factors are met, so that order does not depend on addresses.
  unsigned rank;
  llvm::Value *value;
  Extension extension;
  bool operator==(const Factor &other) const { return rank == other.rank; }
  auto operator<=>(const Factor &other) const { return rank <=> other.rank; }
};

/// A sorted product. The empty one is 1.
using Monomial = std::vector<Factor>;

/// Coefficients wrap around, as the arithmetic that they describe does.
struct Polynomial {
  std::map<Monomial, int64_t> terms;

  Polynomial() = default;
  explicit Polynomial(int64_t constant);
  explicit Polynomial(Factor factor) : terms{{{factor}, 1}} {}

  Polynomial operator+(const Polynomial &other) const;
  Polynomial operator-(const Polynomial &other) const { return *this + other * Polynomial(-1); }
  Polynomial operator*(const Polynomial &other) const;
  bool operator==(const Polynomial &) const = default;
  bool operator<(const Polynomial &other) const { return terms < other.terms; }

  int64_t constantTerm() const;
  std::optional<int64_t> asConstant() const;
};

/// A pointer as `base` plus `offset` bytes.
struct Address {
  llvm::Value *base;
  Polynomial offset;
};

/// Results hold wherever the value is not poison, until the function changes.
class Polynomials {
public:
  explicit Polynomials(const llvm::DataLayout &layout) : layout(layout) {}

  /// With `Extension::None` the result is exact only in the low bits that `value` has.
  const Polynomial &of(llvm::Value *value, Extension extension);
  Address decomposeAddress(llvm::Value *pointer);

private:
  Polynomial expand(llvm::Value *value, Extension extension);

  const llvm::DataLayout &layout;
  std::map<std::pair<llvm::Value *, Extension>, Polynomial> known;
  unsigned factorCount = 0, depth = 0;
};

} // namespace warpcc
