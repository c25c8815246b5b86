// Runs operations on every combination of edge values, and compares a digest of each operation's
// results with the one that an H100 gave. Given a directory as its argument, the program also writes
// the operands and results there, one file an operation, so that two targets can be compared.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

using Bits = std::vector<uint64_t>;

template <class T> struct Operand {
  using Type = T;
  static uint64_t canonical(uint64_t bits) { return bits; }
};
struct None : Operand<uint32_t> {
  static Bits edges() { return {0}; }
};
struct I16 : Operand<uint16_t> {
  static Bits edges() { return {0, 1, 2, 0x7f, 0x80, 0xff, 0x100, 0x1234, 0x7fff, 0x8000, 0xffff}; }
};
struct I32 : Operand<uint32_t> {
  static Bits edges() {
    return {0,          1,          3,          0x80,       0xffff,
            0x800000,   0x1000001,  0x12345678, 0x7fff8000, 0x7fffffff,
            0x80000000, 0x807f01ff, 0xdeadbeef, 0xfffffffd, 0xffffffff};
  }
};
struct I64 : Operand<uint64_t> {
  static Bits edges() {
    return {0,
            1,
            3,
            0x80000000,
            0xffffffff,
            0x20000000000001,
            0x123456789abcdef1,
            0x4000004000000001,
            0x7fffffffffffffff,
            0x8000000000000000,
            0xdeadbeefcafef00d,
            0xfffffffffffffffd,
            0xffffffffffffffff};
  }
};
/// Shift counts, bit positions and lengths.
struct Count : Operand<uint32_t> {
  static Bits edges() { return {0, 1, 7, 16, 31, 32, 33, 63, 64, 255, 256, 260, 0xffffffff}; }
};
/// A NaN's sign and payload are unspecified, so all NaNs count as one value.
struct F32 : Operand<float> {
  static Bits edges() {
    return {0,          0x80000000, 1,          0x807fffff, 0x00800000, 0x33000001, 0x3dcccccd,
            0x3f000000, 0x3f800000, 0xbf800000, 0x3f800001, 0x3f801000, 0x3f808000, 0xbfc00000,
            0x40200000, 0x40490fdb, 0x43e80000, 0xc3960000, 0x477ff000, 0x4f000000, 0xcf000001,
            0x5f800000, 0x7f7fffff, 0xff7fffff, 0x7f800000, 0xff800000, 0x7fc00000};
  }
  static uint64_t canonical(uint64_t bits) {
    return (bits & 0x7fffffff) > 0x7f800000 ? 0x7fffffff : bits;
  }
};
struct F64 : Operand<double> {
  static Bits edges() {
    return {0,
            0x8000000000000000,
            1,
            0x800fffffffffffff,
            0x36a8000000000000,
            0x3fb999999999999a,
            0x3fe0000000000000,
            0x3ff0000000000000,
            0xbff0000000000000,
            0x3ff0000000000001,
            0x3ff0020000000001,
            0xbff8000000000000,
            0x4004000000000000,
            0x400921fb54442d18,
            0x41dfffffffe00000,
            0xc1e0000000200000,
            0x43f0000000000000,
            0x47effffff0000000,
            0x7fefffffffffffff,
            0x7ff0000000000000,
            0xfff0000000000000,
            0x7ff8000000000000};
  }
  static uint64_t canonical(uint64_t bits) {
    return bits << 1 > 0xffe0000000000000 ? 0x7fffffffffffffff : bits;
  }
};
/// Patterns that are edges of half, of bfloat16, or of both.
struct H16 : Operand<uint16_t> {
  static Bits edges() {
    return {0,      0x8000, 1,      0x83ff, 0x0080, 0x0400, 0x2e66, 0x3800, 0x3c00, 0x3c01, 0xbe00,
            0x3f80, 0xbf81, 0x4248, 0x7bff, 0x7c00, 0xfc00, 0x7e00, 0x7f7f, 0x7f80, 0xffc0};
  }
};
/// Results that keep a NaN's payload on a GPU.
template <uint64_t infinity> struct AnyNan : H16 {
  static uint64_t canonical(uint64_t bits) { return (bits & 0x7fff) > infinity ? 0x7fff : bits; }
};
using F16 = AnyNan<0x7c00>;
using BF16 = AnyNan<0x7f80>;
struct H16x2 : Operand<uint32_t> {
  static Bits edges() {
    Bits halves = H16::edges(), pairs;
    for (size_t i = 0; i < halves.size(); i += 2)
      pairs.push_back(halves[i] << 16 | halves[(i * 5 + 3) % halves.size()]);
    return pairs;
  }
};

struct Row {
  uint64_t a, b, c, result;
};

template <class T> __device__ T fromBits(uint64_t bits) {
  T value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

template <class Op, class A, class B, class C> __global__ void applyToRows(Row *rows, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  auto result = Op::apply(fromBits<A>(rows[i].a), fromBits<B>(rows[i].b), fromBits<C>(rows[i].c));
  *reinterpret_cast<decltype(result) *>(&rows[i].result) = result;
}

struct EdgeCase {
  const char *name;
  int line;
  uint32_t digest;
  Bits a, b, c;
  void (*kernel)(Row *, int);
  uint64_t (*canonical)(uint64_t);
};

inline std::vector<EdgeCase> edgeCases;

inline std::vector<Row> runOnEdges(const EdgeCase &test) {
  std::vector<Row> rows;
  for (uint64_t a : test.a)
    for (uint64_t b : test.b)
      for (uint64_t c : test.c)
        rows.push_back({a, b, c, 0});
  int count = rows.size();
  Row *device;
  cudaMalloc(&device, count * sizeof(Row));
  cudaMemcpy(device, rows.data(), count * sizeof(Row), cudaMemcpyHostToDevice);
  test.kernel<<<(count + 127) / 128, 128>>>(device, count);
  cudaMemcpy(rows.data(), device, count * sizeof(Row), cudaMemcpyDeviceToHost);
  cudaFree(device);
  for (Row &row : rows)
    row.result = test.canonical(row.result);
  return rows;
}

inline int checkEdgeCases(int argc, char **argv) {
  const char *directory = argc > 1 ? argv[1] : nullptr;
  int failures = 0;
  for (const EdgeCase &test : edgeCases) {
    std::vector<Row> rows = runOnEdges(test);
    uint64_t hash = 0;
    for (const Row &row : rows) {
      hash = (hash + row.result + 1) * 0x9e3779b97f4a7c15;
      hash ^= hash >> 29;
    }
    if (uint32_t(hash) != test.digest) {
      printf("line %d: digest 0x%08x for %s\n", test.line, uint32_t(hash), test.name);
      ++failures;
    }
    if (!directory)
      continue;
    if (FILE *file = fopen((directory + ("/" + std::to_string(test.line))).c_str(), "wb")) {
      fwrite(rows.data(), sizeof(Row), rows.size(), file);
      fclose(file);
    }
  }
  return failures != 0;
}

#define EDGE_JOIN2(a, b) a##b
#define EDGE_JOIN(a, b) EDGE_JOIN2(a, b)
#define EDGE_CASE(Op, name, digest, R, A, B, C, ...)                                               \
  struct Op {                                                                                      \
    static __device__ R::Type apply(A::Type a, B::Type b, C::Type c) { __VA_ARGS__; }              \
  };                                                                                               \
  static EdgeCase &EDGE_JOIN(Op, Case) =                                                           \
      edgeCases.emplace_back(EdgeCase{name, __LINE__, digest, A::edges(), B::edges(), C::edges(),  \
                                      applyToRows<Op, A::Type, B::Type, C::Type>, R::canonical})

/// An expression of `a`, `b` and `c`.
#define EXPR3(digest, R, A, B, C, ...)                                                             \
  EDGE_CASE(EDGE_JOIN(Op, __LINE__), #__VA_ARGS__, digest, R, A, B, C, return __VA_ARGS__)
#define EXPR2(digest, R, A, B, ...) EXPR3(digest, R, A, B, None, __VA_ARGS__)
#define EXPR1(digest, R, A, ...) EXPR3(digest, R, A, None, None, __VA_ARGS__)

#define REGISTER_None "r"
#define REGISTER_I16 "h"
#define REGISTER_I32 "r"
#define REGISTER_I64 "l"
#define REGISTER_Count "r"
#define REGISTER_F32 "f"
#define REGISTER_F64 "d"
#define REGISTER_H16 "h"
#define REGISTER_F16 "h"
#define REGISTER_BF16 "h"
#define REGISTER_H16x2 "r"

/// PTX statements that write %0 and read %1, %2 and %3.
#define PTX(digest, R, A, B, C, text)                                                              \
  EDGE_CASE(                                                                                       \
      EDGE_JOIN(Op, __LINE__), text, digest, R, A, B, C, R::Type r;                                \
      asm("{" text "}" : "=" REGISTER_##R(r) : REGISTER_##A(a), REGISTER_##B(b), REGISTER_##C(c)); \
      return r)
#define PTX3(digest, R, A, B, C, opcode) PTX(digest, R, A, B, C, opcode " %0, %1, %2, %3;")
#define PTX2(digest, R, A, B, opcode) PTX(digest, R, A, B, None, opcode " %0, %1, %2;")
#define PTX1(digest, R, A, opcode) PTX(digest, R, A, None, None, opcode " %0, %1;")
