// Evaluates a kernel's nodes for one launch.
//
// A node is worked out when it is first asked for, so a variant that is refused early costs little.
// Its value is then kept for as long as later launches leave its inputs alone.
#pragma once

#include "runtime/launch/Intervals.h"

#include <cstring>
#include <span>
#include <utility>

namespace warpcc::launch::inline WARPCC_GUARD_VERSION {

struct Launch {
  unsigned grid[3], block[3];
  void **arguments;
  unsigned multiprocessors;
};

/// What is known of one kernel's nodes.
struct EvaluationCache {
  const KernelRecord *record;
  /// The `inputBits` of each known node, with `isKnown`, and zero for the others.
  uint16_t knownFrom[maxNodeCount];
  Interval values[maxNodeCount];
};

class Evaluator {
public:
  Evaluator(const KernelRecord &record, const Launch &launch, EvaluationCache &memo)
      : nodes(record.nodes()), launch(launch), memo(memo) {
    if (std::exchange(memo.record, &record) != &record)
      std::fill_n(memo.knownFrom, record.nodeCount, 0);
    uint16_t changed = 0;
    for (NodeIndex index : std::span(record.inputs(), record.inputCount)) {
      int64_t value = input(nodes[index]);
      if (memo.knownFrom[index] && memo.values[index].low != value)
        changed |= nodes[index].inputBits;
      memo.values[index] = {value, value};
    }
    if (changed)
      for (uint16_t &inputs : std::span(memo.knownFrom, record.nodeCount))
        inputs = inputs & changed ? 0 : inputs;
  }

  Interval operator[](NodeIndex index) {
    if (!memo.knownFrom[index])
      learn(index);
    return memo.values[index];
  }

private:
  [[gnu::noinline]] void learn(NodeIndex index) {
    const Node &node = nodes[index];
    if (node.op == Op::Constant) {
      memo.values[index] = {node.constant, node.constant};
    } else if (hasOperands(node.op)) {
      Interval value = combine(node, (*this)[node.a], (*this)[node.b]);
      Interval limits = anyInteger(node.bits);
      memo.values[index] = value.low < limits.low || value.high > limits.high ? limits : value;
    }
    memo.knownFrom[index] = node.inputBits | isKnown;
  }

  int64_t input(const Node &node) const {
    if (node.op == Op::Parameter)
      return node.bits == 64   ? parameter<int64_t>(node)
             : node.bits == 32 ? parameter<int32_t>(node)
             : node.bits == 16 ? parameter<int16_t>(node)
                               : parameter<int8_t>(node);
    return node.op == Op::GridDim    ? launch.grid[node.constant]
           : node.op == Op::BlockDim ? launch.block[node.constant]
                                     : launch.multiprocessors;
  }

  template <class Integer> int64_t parameter(const Node &node) const {
    Integer value;
    std::memcpy(&value, static_cast<char *>(launch.arguments[node.a]) + node.constant,
                sizeof value);
    return value;
  }

  static constexpr uint16_t isKnown = 1 << inputBitCount;
  const Node *nodes;
  const Launch &launch;
  EvaluationCache &memo;
};

} // namespace warpcc::launch::inline WARPCC_GUARD_VERSION
