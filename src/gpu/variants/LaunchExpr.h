// Numbers that are known only at launch, as expressions for the guard to evaluate.
#pragma once

#include "runtime/launch/Records.h"

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpcc {

class LaunchExprPool;

/// An interval of integers; often a single one.
struct LaunchExpr {
  LaunchExprPool *owner = nullptr;
  unsigned index = 0;

  LaunchExpr apply(launch::Op op, LaunchExpr other, unsigned bits = 64) const;
  LaunchExpr apply(launch::Op op, int64_t other) const;
  LaunchExpr asUnsigned(unsigned bits) const;
  /// Any integer of that width, unless it fits.
  LaunchExpr truncated(unsigned bits) const;
  std::optional<int64_t> asConstant() const;

  LaunchExpr operator+(auto other) const { return apply(launch::Op::Add, other); }
  LaunchExpr operator-(auto other) const { return apply(launch::Op::Subtract, other); }
  LaunchExpr operator*(auto other) const { return apply(launch::Op::Multiply, other); }
  LaunchExpr operator/(auto other) const { return apply(launch::Op::Divide, other); }
  LaunchExpr min(auto other) const { return apply(launch::Op::Min, other); }
  LaunchExpr max(auto other) const { return apply(launch::Op::Max, other); }
  LaunchExpr divideCeil(auto divisor) const { return (*this + (divisor - 1)) / divisor; }
};

/// One kernel's expressions. Equal ones are stored once.
class LaunchExprPool {
public:
  struct Node {
    launch::Op op;
    unsigned bits = 64, a = 0, b = 0;
    int64_t constant = 0;
    auto operator<=>(const Node &) const = default;
  };

  LaunchExpr add(Node node);
  const Node &operator[](unsigned index) const { return nodes[index]; }

  LaunchExpr constant(int64_t value) {
    return add({.op = launch::Op::Constant, .constant = value});
  }
  LaunchExpr anyInteger(unsigned bits);
  LaunchExpr gridDim(unsigned axis) { return add({.op = launch::Op::GridDim, .constant = axis}); }
  LaunchExpr blockDim(unsigned axis) { return add({.op = launch::Op::BlockDim, .constant = axis}); }
  LaunchExpr multiprocessors() { return add({launch::Op::Multiprocessors}); }

private:
  std::vector<Node> nodes;
  std::map<Node, unsigned> indices;
};

/// A condition that must hold for the guard to launch a variant.
struct GuardCondition {
  launch::ConditionKind test;
  std::array<LaunchExpr, 4> operands;
  std::string failure;
};

} // namespace warpcc
