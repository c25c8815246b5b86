#include "cpu/ptx/DataType.h"

#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace warpcc::cpu::ptx {

std::optional<DataType> DataType::parse(StringRef name) {
  if (name == "pred")
    return ofWidth(1);
  unsigned lanes = name.consume_back("x2") ? 2 : 1;
  auto format = StringSwitch<std::optional<FloatFormat>>(name)
                    .Case("f64", doubleFormat)
                    .Case("f32", singleFormat)
                    .Case("tf32", tf32Format)
                    .Case("f16", halfFormat)
                    .Case("bf16", bfloatFormat)
                    .Case("e5m2", e5m2Format)
                    .Case("e4m3", e4m3Format)
                    .Default(std::nullopt);
  if (format)
    return DataType{Kind::Float, bit_ceil(format->bits()), lanes, *format};
  size_t kind = name.empty() ? StringRef::npos : StringRef("bus").find(name.front());
  unsigned bits = 0;
  if (kind == StringRef::npos || name.drop_front().getAsInteger(10, bits) ||
      !has_single_bit(bits) || bits > 128)
    return std::nullopt;
  return DataType{Kind(kind), bits, lanes};
}

} // namespace warpcc::cpu::ptx
