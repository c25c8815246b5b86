#pragma once

#include "cpu/Numerics.h"

#include <optional>

namespace warpcc::cpu::ptx {

/// A type modifier, such as .u32 or .f16x2.
struct DataType {
  enum class Kind { Bits, Unsigned, Signed, Float };

  Kind kind = Kind::Bits;
  /// Of one lane. A predicate has one.
  unsigned bits = 32;
  unsigned lanes = 1;
  FloatFormat format;

  static std::optional<DataType> parse(llvm::StringRef name);
  static DataType ofWidth(unsigned bits) { return {Kind::Bits, bits}; }

  bool isSigned() const { return kind == Kind::Signed; }
  bool isFloat() const { return kind == Kind::Float; }
  unsigned totalBits() const { return bits * lanes; }
  bool operator==(const DataType &) const = default;
};

} // namespace warpcc::cpu::ptx
