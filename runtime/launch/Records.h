// What the compiler tells the launch guard about a kernel's variants.
//
// An object holds one record for each kernel that has any, end to end, closed by a zero size:
// a KernelRecord, its variants, nodes, conditions, inputs and arguments, and then its text.
//
// A link keeps one copy of each of the guard's symbols, whichever release built the objects. So every
// symbol holds WARPCC_GUARD_VERSION, which changes with the guard's layout or behavior.
#pragma once

#include <cstdint>
#include <type_traits>

#define WARPCC_GUARD_VERSION v2
#define WARPCC_QUOTE(text) #text
#define WARPCC_EXPAND_AND_QUOTE(text) WARPCC_QUOTE(text)
/// The symbol of one of the guard's entry points.
#define WARPCC_GUARD_SYMBOL(name) "__warpcc_" name "_" WARPCC_EXPAND_AND_QUOTE(WARPCC_GUARD_VERSION)

namespace warpcc::launch::inline WARPCC_GUARD_VERSION {

constexpr unsigned maxVariantCount = 7, maxNodeCount = 512, maxParameterCount = 128,
                   maxDeviceCount = 16;

/// The register limits for which a kernel can have a fallback, in descending order.
constexpr uint16_t fallbackRegisterLimits[] = {128, 64, 32};
constexpr unsigned maxFallbacks = std::extent_v<decltype(fallbackRegisterLimits)>;

/// The number of registers that each thread of a block of `threadCount` can have. A multiprocessor has
/// four register files with 512 registers for each lane, which it allocates eight at a time.
constexpr unsigned computeRegisterLimit(unsigned threadCount) {
  return 512 / ((threadCount + 127) / 128) / 8 * 8;
}

/// Room for a copy of any graph node's parameters.
constexpr unsigned nodeParameterBytes = 256;

using NodeIndex = uint16_t;
/// From the start of the KernelRecord, to a C string.
using TextOffset = uint32_t;

/// Each node stands for an interval that holds every value that it takes during one launch.
enum class Op : uint8_t {
  Constant,
  Parameter, ///< `bits` wide and signed, `constant` bytes into parameter number `a`.
  GridDim,   ///< Along axis `constant`, as the user launched it.
  BlockDim,
  Multiprocessors,
  Add,
  Subtract,
  Multiply,
  Divide, ///< Rounds towards zero.
  Remainder,
  Min,
  Max,
  Hull,
  Span,       ///< From the lowest of `a` to the highest of `b`.
  AtMost,     ///< `a`, where it is known not to exceed `b`.
  AtLeast,    ///< `a`, where it is known not to be below `b`.
  Unsigned,   ///< `a`, read as an unsigned number of `constant` bits.
  Multiplier, ///< With `Shift`, turns a division by `a` into a multiplication.
  Shift,
};

constexpr bool hasOperands(Op op) { return op >= Op::Add; }

constexpr unsigned inputBitCount = 15;

struct Node {
  Op op;
  /// A result that does not fit a signed integer this wide may be any such integer.
  uint8_t bits;
  NodeIndex a, b;
  /// A bit for each input that it depends on. Inputs share the low `inputBitCount`.
  uint16_t inputBits;
  int64_t constant;
};

enum class ConditionKind : uint16_t {
  LessOrEqual, ///< No value of `a` exceeds one of `b`.
  Divisible,   ///< `a` is one number, a multiple of `b`.
  Disjoint, ///< The bytes `a`, reached through pointer `c`, are not among `b`, reached through `d`.
};

struct Condition {
  ConditionKind test;
  NodeIndex a, b, c, d, unused;
  /// Says what was wrong, if it fails.
  TextOffset failure;
};

struct VariantRecord {
  TextOffset symbol, name;
  uint16_t firstCondition, conditionCount;
  /// Nodes whose values are passed as 32-bit integers after the kernel's own parameters.
  uint16_t firstArgument, argumentCount;
  NodeIndex grid[3], block[3];
  /// Under --emulate, this many nodes follow those, and both bounds of each are passed as 64 bits.
  uint32_t rangeCount;
};

struct KernelRecord {
  uint32_t size;
  TextOffset symbol, name;
  uint16_t parameterCount, variantCount, nodeCount, conditionCount, inputCount;
  /// If not zero, the record describes a fallback: a copy of the kernel with at most this many
  /// registers, whose symbol is `name`. These records precede the others.
  uint16_t registerLimit;

  const VariantRecord *variants() const {
    return reinterpret_cast<const VariantRecord *>(this + 1);
  }
  const Node *nodes() const { return reinterpret_cast<const Node *>(variants() + variantCount); }
  const Condition *conditions() const {
    return reinterpret_cast<const Condition *>(nodes() + nodeCount);
  }
  /// The nodes that read the launch: its parameters, its dimensions and its GPU.
  const NodeIndex *inputs() const {
    return reinterpret_cast<const NodeIndex *>(conditions() + conditionCount);
  }
  const NodeIndex *arguments() const { return inputs() + inputCount; }
  const char *text(TextOffset offset) const {
    return reinterpret_cast<const char *>(this) + offset;
  }
};

/// What one device said of a kernel and its variants.
struct DeviceLimits {
  uint16_t multiprocessors;                 ///< Zero until it has been asked.
  uint16_t genericThreads;                  ///< Zero until a launch has needed it.
  uint16_t variantThreads[maxVariantCount]; ///< Zero for one that must not be used.
  bool requiresClusters;
  int32_t dynamicSharedBytes;
};

/// One zeroed variable for each kernel of an object.
struct KernelState {
  const KernelRecord *record;
  const char *symbol;
  /// cudart identifies a kernel by an address on the host: the generic kernel by its stub, and the
  /// others by these bytes.
  const void *stub;
  char handles[maxVariantCount], fallbackHandles[maxFallbacks];
  /// Bit N is set if there is a fallback for `fallbackRegisterLimits[N]`.
  uint8_t fallbackMask;
  KernelState *nextInBucket;
  /// Which of the guard's memos holds the values of its last launch.
  uint8_t memo;
  DeviceLimits devices[maxDeviceCount];
};

} // namespace warpcc::launch::inline WARPCC_GUARD_VERSION
