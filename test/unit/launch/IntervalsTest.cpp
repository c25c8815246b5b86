#include "runtime/launch/Intervals.h"

#include <gtest/gtest.h>

#include <optional>
#include <vector>

namespace warpcc::launch {
namespace {

/// Every interval of four-bit integers, and those between the values where 64 bits overflow.
std::vector<Interval> listIntervals() {
  std::vector<Interval> intervals;
  for (int64_t low = -8; low < 8; ++low)
    for (int64_t high = low; high < 8; ++high)
      intervals.push_back({low, high});
  for (int64_t width = 0; width < 3; ++width)
    for (int64_t low : {INT64_MIN, INT64_MIN / 2 - 1, INT64_MAX / 2, INT64_MAX - width})
      intervals.push_back({low, low + width});
  return intervals;
}

bool contains(Interval interval, int64_t value) {
  return interval.low <= value && value <= interval.high;
}

/// The result of `op` with wrapping, or nothing where it has none.
std::optional<int64_t> computeResult(Op op, int64_t a, int64_t b) {
  bool canDivide = b != 0 && (a != INT64_MIN || b != -1);
  switch (op) {
  case Op::Add:
    return uint64_t(a) + uint64_t(b);
  case Op::Subtract:
    return uint64_t(a) - uint64_t(b);
  case Op::Multiply:
    return uint64_t(a) * uint64_t(b);
  case Op::Divide:
    return canDivide ? std::optional(a / b) : std::nullopt;
  case Op::Remainder:
    return canDivide ? std::optional(a % b) : std::nullopt;
  case Op::Min:
    return std::min(a, b);
  case Op::Max:
    return std::max(a, b);
  case Op::Hull:
    return (a ^ b) & 1 ? a : b;
  case Op::AtMost:
    return a <= b ? std::optional(a) : std::nullopt;
  default:
    return a >= b ? std::optional(a) : std::nullopt;
  }
}

TEST(Intervals, EveryResultIsInside) {
  const std::vector<Interval> intervals = listIntervals();
  for (Op op : {Op::Add, Op::Subtract, Op::Multiply, Op::Divide, Op::Remainder, Op::Min, Op::Max,
                Op::Hull, Op::AtMost, Op::AtLeast})
    for (Interval a : intervals)
      for (Interval b : intervals) {
        Interval result = combine({op}, a, b);
        ASSERT_LE(result.low, result.high);
        for (int64_t i = 0; i <= a.high - a.low; ++i)
          for (int64_t j = 0; j <= b.high - b.low; ++j)
            if (std::optional<int64_t> value = computeResult(op, a.low + i, b.low + j)) {
              ASSERT_TRUE(contains(result, *value))
                  << "op " << int(op) << " of " << a.low + i << " and " << b.low + j;
            }
      }
}

TEST(Intervals, UnsignedHoldsEveryBitPattern) {
  for (int64_t low = -8; low < 8; ++low)
    for (int64_t high = low; high < 8; ++high)
      for (int64_t value = low; value <= high; ++value)
        ASSERT_TRUE(
            contains(combine({.op = Op::Unsigned, .constant = 4}, {low, high}, {}), value & 15));
}

TEST(Intervals, MultiplierAndShiftDivide) {
  for (int64_t divisor : {1L, 2L, 3L, 7L, 641L, 65535L, 65536L, 65537L, long(INT32_MAX)}) {
    uint64_t multiplier = combine({Op::Multiplier}, {divisor, divisor}, {}).low;
    uint64_t shift = combine({Op::Shift}, {divisor, divisor}, {}).low;
    for (uint64_t offset = 0; offset < 70000; ++offset)
      for (uint64_t value : {offset, UINT32_MAX - offset})
        ASSERT_EQ((value + (value * multiplier >> 32)) >> shift, value / divisor);
  }
}

} // namespace
} // namespace warpcc::launch
