#include "gpu/variants/LaunchExpr.h"

#include "runtime/launch/Intervals.h"

namespace warpcc {

using launch::Op;

LaunchExpr LaunchExprPool::add(Node node) {
  auto [entry, isNew] = indices.try_emplace(node, nodes.size());
  if (isNew)
    nodes.push_back(node);
  return {this, entry->second};
}

LaunchExpr LaunchExprPool::anyInteger(unsigned bits) {
  auto [low, high] = launch::anyInteger(bits);
  return constant(low).apply(Op::Span, high);
}

std::optional<int64_t> LaunchExpr::asConstant() const {
  const LaunchExprPool::Node &node = (*owner)[index];
  return node.op == Op::Constant ? std::optional(node.constant) : std::nullopt;
}

LaunchExpr LaunchExpr::apply(Op op, LaunchExpr other, unsigned bits) const {
  std::optional<int64_t> left = asConstant(), right = other.asConstant();
  if (bits == 64 && left && right)
    if (auto folded = launch::combine({op}, {*left, *left}, {*right, *right}); folded.isPoint())
      return owner->constant(folded.low);
  bool isIdentity = op == Op::Add || op == Op::Subtract ? right == 0
                    : op == Op::Multiply || op == Op::Divide
                        ? right == 1
                        : op == Op::Hull && index == other.index;
  return bits == 64 && isIdentity ? *this : owner->add({op, bits, index, other.index});
}

LaunchExpr LaunchExpr::apply(Op op, int64_t other) const {
  return apply(op, owner->constant(other));
}

LaunchExpr LaunchExpr::asUnsigned(unsigned bits) const {
  return asConstant() >= 0 ? *this : owner->add({Op::Unsigned, 64, index, index, bits});
}

LaunchExpr LaunchExpr::truncated(unsigned bits) const { return apply(Op::Hull, *this, bits); }

} // namespace warpcc
