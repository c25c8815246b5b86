// A `float *` promises 4-byte alignment, but nearly every one that reaches a kernel has 256. With that
// checked at launch, a thread's neighbouring accesses can merge:
//
//   p[4 * i], p[4 * i + 1], p[4 * i + 2], p[4 * i + 3]   =>   one 16-byte load
#include "gpu/variants/RangeAnalysis.h"
#include "gpu/variants/Transforms.h"
#include "passes/Polynomial.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace warpcc {

int64_t knownMultiple(const Monomial &monomial, int64_t coefficient, const DataLayout &layout) {
  unsigned zeros = countr_zero(uint64_t(coefficient));
  for (const Factor &factor : monomial)
    zeros += computeKnownBits(factor.value, layout).countMinTrailingZeros();
  return int64_t(1) << std::min(zeros, Log2_64(vectorBytes));
}

static bool align(VariantBuilder &variantBuilder) {
  struct Access {
    Instruction *instruction;
    int64_t constant;
  };
  struct Row {
    Value *base;
    int64_t multiple = vectorBytes;
    SmallVector<Access> accesses;
  };
  const DataLayout &layout = variantBuilder.function->getDataLayout();
  Polynomials polynomials(layout);
  std::map<std::tuple<Value *, Polynomial, unsigned>, size_t> rowNumbers;
  std::vector<Row> rows;
  for (Instruction &access : instructions(*variantBuilder.function)) {
    if (!isa<LoadInst, StoreInst>(access) || getLoadStoreAddressSpace(&access) != GlobalSpace)
      continue;
    auto [base, offset] = polynomials.decomposeAddress(getLoadStorePointerOperand(&access));
    Polynomial varying = offset - Polynomial(offset.constantTerm());
    auto [number, isNew] = rowNumbers.try_emplace({base, varying, access.getOpcode()}, rows.size());
    Row &row = isNew ? rows.emplace_back(Row{base}) : rows[number->second];
    for (const auto &[monomial, coefficient] : varying.terms)
      row.multiple = std::min(row.multiple, knownMultiple(monomial, coefficient, layout));
    row.accesses.push_back({&access, offset.constantTerm()});
  }

  RangeAnalysis ranges(variantBuilder);
  bool changed = false;
  for (const Row &row : rows) {
    auto alignmentOf = [&](const Access &access) {
      return commonAlignment(Align(row.multiple), access.constant);
    };
    auto canMerge = [&](const Access &first) {
      int64_t next = first.constant + layout.getTypeStoreSize(getLoadStoreType(first.instruction));
      return alignmentOf(first) > getLoadStoreAlignment(first.instruction) &&
             any_of(row.accesses, [&](const Access &second) { return second.constant == next; });
    };
    std::optional<LaunchExpr> pointer = ranges.uniform(row.base);
    if (!pointer || none_of(row.accesses, canMerge))
      continue;
    variantBuilder.requireDivisible(*pointer, row.multiple,
                                    "a pointer is not aligned for vector accesses");
    for (const Access &access : row.accesses)
      setLoadStoreAlignment(access.instruction, std::max(getLoadStoreAlignment(access.instruction),
                                                         alignmentOf(access)));
    changed = true;
  }
  return changed;
}

bool alignPointers(VariantBuilder &variantBuilder) {
  return variantBuilder.transform("align-pointers", [&] { return align(variantBuilder); }, "");
}

} // namespace warpcc
