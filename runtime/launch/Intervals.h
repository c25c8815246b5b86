// Arithmetic on intervals, which never overflows: a result that would is any integer.
#pragma once

#include "runtime/launch/Records.h"

#include <algorithm>
#include <bit>

namespace warpcc::launch::inline WARPCC_GUARD_VERSION {

struct Interval {
  int64_t low, high;
  bool isPoint() const { return low == high; }
};

constexpr bool overlaps(Interval a, Interval b) { return a.low <= b.high && b.low <= a.high; }

constexpr Interval anyInteger(unsigned bits) {
  return {INT64_MIN >> (64 - bits), INT64_MAX >> (64 - bits)};
}

inline Interval multiply(Interval a, Interval b) {
  int64_t w, x, y, z;
  if (__builtin_mul_overflow(a.low, b.low, &w) || __builtin_mul_overflow(a.low, b.high, &x) ||
      __builtin_mul_overflow(a.high, b.low, &y) || __builtin_mul_overflow(a.high, b.high, &z))
    return anyInteger(64);
  return {std::min({w, x, y, z}), std::max({w, x, y, z})};
}

inline Interval combine(const Node &node, Interval a, Interval b) {
  constexpr Interval unknown = anyInteger(64);
  Interval result;
  switch (node.op) {
  case Op::Add:
    return __builtin_add_overflow(a.low, b.low, &result.low) ||
                   __builtin_add_overflow(a.high, b.high, &result.high)
               ? unknown
               : result;
  case Op::Subtract:
    return __builtin_sub_overflow(a.low, b.high, &result.low) ||
                   __builtin_sub_overflow(a.high, b.low, &result.high)
               ? unknown
               : result;
  case Op::Multiply:
    return multiply(a, b);
  case Op::Divide:
    if (b.low <= 0)
      return unknown;
    if (a.isPoint() && b.isPoint()) // The usual case needs one division.
      return {a.low / b.low, a.low / b.low};
    return {a.low / (a.low < 0 ? b.low : b.high), a.high / (a.high < 0 ? b.high : b.low)};
  case Op::Remainder:
    if (b.low <= 0)
      return unknown;
    if (a.isPoint() && b.isPoint())
      return {a.low % b.low, a.low % b.low};
    return {std::clamp<int64_t>(a.low, 1 - b.high, 0), std::clamp<int64_t>(a.high, 0, b.high - 1)};
  case Op::Min:
    return {std::min(a.low, b.low), std::min(a.high, b.high)};
  case Op::Max:
    return {std::max(a.low, b.low), std::max(a.high, b.high)};
  case Op::Hull:
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
  case Op::Span:
    return {a.low, std::max(a.low, b.high)};
  case Op::AtMost:
    return {a.low, std::clamp(b.high, a.low, a.high)};
  case Op::AtLeast:
    return {std::clamp(b.low, a.low, a.high), a.high};
  case Op::Unsigned:
    return a.low >= 0           ? a
           : node.constant < 64 ? Interval{0, anyInteger(node.constant + 1).high}
                                : unknown;
  default:
    break;
  }
  // For 0 <= x < 2^32, x / d == (x + (x * multiplier >> 32)) >> shift.
  if (!a.isPoint() || a.low <= 0 || a.low > INT32_MAX)
    return unknown;
  uint64_t divisor = a.low, shift = std::bit_width(divisor - 1);
  int64_t value =
      node.op == Op::Shift ? shift : (((uint64_t(1) << shift) - divisor) << 32) / divisor + 1;
  return {value, value};
}

} // namespace warpcc::launch::inline WARPCC_GUARD_VERSION
