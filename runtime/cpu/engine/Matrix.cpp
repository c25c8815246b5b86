// Tensor core instructions. Fragments have the layout that PTX gives for mma, extended in tiles of
// 8 rows and columns to the shapes of wmma. Products are summed in double and rounded once.
#include "runtime/cpu/engine/Cluster.h"

#include <algorithm>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstring>

namespace warpcc::cpu {
namespace {

constexpr unsigned bitsOf(MatrixElement element) {
  constexpr unsigned bits[] = {64, 32, 32, 16, 16, 8, 8, 32, 8, 8, 4, 4, 1};
  return bits[size_t(element)];
}

uint64_t readElement(const void *data, size_t index, unsigned bits) {
  uint64_t value = 0;
  const auto *bytes = static_cast<const uint8_t *>(data) + index * bits / 8;
  if (bits < 8)
    return *bytes >> index * bits % 8 & ((1U << bits) - 1);
  memcpy(&value, bytes, bits / 8);
  return value;
}

/// Elements narrower than a byte are written to zeroed memory only.
void writeElement(void *data, size_t index, unsigned bits, uint64_t value) {
  auto *bytes = static_cast<uint8_t *>(data) + index * bits / 8;
  if (bits < 8)
    *bytes |= value << index * bits % 8;
  else
    memcpy(bytes, &value, bits / 8);
}

double fromHalf(uint64_t bits) {
  if ((bits & 0x7c00) == 0x7c00)
    return bits & 0x3ff ? NAN : bits & 0x8000 ? -INFINITY : INFINITY;
  return std::bit_cast<float>(uint32_t((bits & 0x8000) << 16 | (bits & 0x7fff) << 13)) * 0x1p112;
}

double decode(MatrixElement element, uint64_t bits) {
  using enum MatrixElement;
  switch (element) {
  case F64:
    return std::bit_cast<double>(bits);
  case F32:
    return std::bit_cast<float>(uint32_t(bits));
  case TF32:
    return std::bit_cast<float>(uint32_t(bits) & 0xffffe000);
  case BF16:
    return std::bit_cast<float>(uint32_t(bits) << 16);
  case F16:
    return fromHalf(bits);
  case E5M2:
    return fromHalf(bits << 8);
  case E4M3:
    return (bits & 0x7f) == 0x7f ? NAN : fromHalf((bits & 0x80) << 8 | (bits & 0x7f) << 7) * 256;
  case S32:
  case S8:
  case S4:
    return int64_t(bits << (64 - bitsOf(element))) >> (64 - bitsOf(element));
  default:
    return bits;
  }
}

uint64_t encode(MatrixElement element, double value, bool saturate) {
  using enum MatrixElement;
  if (double largest = element == F16 ? 65504 : FLT_MAX; saturate && element != S32)
    value = std::isnan(value) ? 0 : std::clamp(value, -largest, largest);
  if (element == F64)
    return std::bit_cast<uint64_t>(value);
  if (element == F32)
    return std::bit_cast<uint32_t>(float(value));
  if (element == F16)
    return std::bit_cast<uint16_t>(_Float16(value));
  return int64_t(saturate ? std::clamp<double>(value, INT_MIN, INT_MAX) : value);
}

class Layout {
public:
  explicit Layout(const MatrixFragment &fragment)
      : rows(fragment.role == MatrixRole::B ? fragment.shape.k : fragment.shape.m),
        columns(fragment.role == MatrixRole::A ? fragment.shape.k : fragment.shape.n),
        bits(bitsOf(fragment.element)), perLane(fragment.bytes * 8 / bits), role(fragment.role) {}

  /// Calls `visit(index in the lane's registers, row, column)`. Some fragments repeat elements.
  template <class Visit> void forEachElement(unsigned lane, Visit visit) const {
    unsigned run = role == MatrixRole::Accumulator ? 2 : std::max(32 / bits, 1U);
    unsigned across = lane / 4, along = lane % 4 * run;
    for (unsigned index = 0; index < perLane;)
      for (unsigned outer = 0; outer < columns; outer += role == MatrixRole::B ? 8 : 4 * run)
        for (unsigned inner = 0; inner < rows; inner += role == MatrixRole::B ? 4 * run : 8)
          for (unsigned i = 0; i < run; ++i, ++index) {
            if (role == MatrixRole::B)
              visit(index, inner + along + i, outer + across);
            else
              visit(index, inner + across, outer + along + i);
          }
  }

  size_t offset(unsigned row, unsigned column, size_t stride, bool rowMajor) const {
    return rowMajor ? row * (stride ? stride : columns) + column
                    : column * (stride ? stride : rows) + row;
  }

  const unsigned rows, columns, bits, perLane;

private:
  MatrixRole role;
};

/// What each lane passes to the exchange.
struct Operands {
  const MatrixProduct *product;
  std::byte *registers;
};

const Operands &operandsOf(const Thread &lane) { return *reinterpret_cast<Operands *>(lane.value); }

void gather(const Warp &warp, const MatrixFragment &fragment, size_t start, double *matrix) {
  Layout layout(fragment);
  std::fill_n(matrix, layout.rows * layout.columns, 0);
  for (unsigned lane : Lanes{warp.live}) {
    const std::byte *registers = operandsOf(warp.lanes[lane]).registers + start;
    layout.forEachElement(lane, [&](unsigned index, unsigned row, unsigned column) {
      if (index < layout.rows * layout.columns / lanesPerWarp)
        matrix[row * layout.columns + column] =
            decode(fragment.element, readElement(registers, index, layout.bits));
    });
  }
}

unsigned laneId() { return __warpcc_context.thread.rank % lanesPerWarp; }

} // namespace

void multiplyMatrices(Warp &warp) {
  const MatrixProduct &product = *operandsOf(warp.lanes[std::countr_zero(warp.live)]).product;
  auto mode = MatrixMode(product.mode);
  auto [m, n, k] = product.d.shape;
  double a[maxMatrixElements], b[maxMatrixElements], sums[maxMatrixResults];
  gather(warp, product.a, product.d.bytes, a);
  gather(warp, product.b, product.d.bytes + product.a.bytes, b);
  gather(warp, product.c, product.d.bytes + product.a.bytes + product.b.bytes, sums);
  for (unsigned row = 0; row < m; ++row)
    for (unsigned i = 0; i < k; ++i)
      for (unsigned column = 0; column < n; ++column) {
        double left = a[row * k + i], right = b[i * n + column], &sum = sums[row * n + column];
        if (product.d.element == MatrixElement::F64)
          sum = std::fma(left, right, sum);
        else
          sum += mode == MatrixMode::XorPopc ? left != right : left * right;
      }

  Layout layout(product.d);
  for (unsigned lane : Lanes{warp.live})
    layout.forEachElement(lane, [&](unsigned index, unsigned row, unsigned column) {
      writeElement(operandsOf(warp.lanes[lane]).registers, index, layout.bits,
                   encode(product.d.element, sums[row * layout.columns + column],
                          mode == MatrixMode::Saturate));
    });
}

} // namespace warpcc::cpu

using namespace warpcc::cpu;

/// Tells the grid's observer of an access to this element.
static size_t observed(const void *memory, size_t element, unsigned bits) {
  const Cluster &cluster = *Cluster::running();
  if (GridObserver *observer = cluster.grid().observer())
    observer->accessed(static_cast<const char *>(memory) + element * bits / 8, (bits + 7) / 8);
  return element;
}

void __warpcc_matrix_load(const MatrixFragment *fragment, void *registers, const void *memory,
                          uint32_t stride, uint32_t rowMajor, const char *site) {
  __warpcc_warp(WarpOp::Sync, ~0U, 0, 0, site);
  Layout layout(*fragment);
  memset(registers, 0, fragment->bytes);
  layout.forEachElement(laneId(), [&](unsigned index, unsigned row, unsigned column) {
    writeElement(
        registers, index, layout.bits,
        readElement(memory,
                    observed(memory, layout.offset(row, column, stride, rowMajor), layout.bits),
                    layout.bits));
  });
  __warpcc_warp(WarpOp::Sync, ~0U, 0, 0, site);
}

void __warpcc_matrix_store(const MatrixFragment *fragment, const void *registers, void *memory,
                           uint32_t stride, uint32_t rowMajor, const char *site) {
  __warpcc_warp(WarpOp::Sync, ~0U, 0, 0, site);
  Layout layout(*fragment);
  layout.forEachElement(laneId(), [&](unsigned index, unsigned row, unsigned column) {
    writeElement(memory,
                 observed(memory, layout.offset(row, column, stride, rowMajor), layout.bits),
                 layout.bits, readElement(registers, index, layout.bits));
  });
  __warpcc_warp(WarpOp::Sync, ~0U, 0, 0, site);
}

void __warpcc_matrix_multiply(const MatrixProduct *product, void *registers, const char *site) {
  Operands operands{product, static_cast<std::byte *>(registers)};
  __warpcc_warp(WarpOp::Multiply, ~0U, uintptr_t(&operands), 0, site);
}
