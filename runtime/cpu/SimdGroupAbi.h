// What the vector engine's compiler and its runtime agree on. A SIMD group is the threads of a block that
// run as the lanes of one vector.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warpcc::cpu {

/// How a block is cut into SIMD groups.
enum class SimdGroupLayout : uint32_t {
  Rows,       ///< Neighbours in x within one row. For kernels that do not depend on warps.
  WholeWarps, ///< The same, for blocks whose rows are made of whole warps.
  Ranks,      ///< Warps, whatever rows they span. The block counts as one row of them.
  Grid, ///< Neighbours in x, whatever blocks they are in. A block counts as one SIMD group wide.
};

struct SimdGroupPlace {
  uint32_t column;     ///< Which SIMD group of its row this is.
  uint32_t row, plane; ///< threadIdx.y and .z
  uint32_t lanes;      ///< Those that hold a thread.
};

/// The most SIMD groups that there is room for in a block.
constexpr uint32_t maxSimdGroups(uint32_t width) { return 2048 / width; }

/// Of a SIMD group's locals and its frame.
constexpr size_t simdGroupMemoryAlignment = 64;

/// What a SIMD group returns once its threads have exited. Otherwise it returns where to resume.
constexpr uint32_t simdGroupFinished = ~0U;

/// Why a SIMD group has returned before its end.
enum class SimdGroupStop : uint32_t {
  Barrier,
  Poll,    ///< It has been in a loop for a while, and may be waiting for another thread.
  Disband, ///< Some lanes need others that are elsewhere, so they cannot stay together.
};

/// Passed between a SIMD group and whatever runs it.
struct SimdGroupSignals {
  uint32_t votes = 0, lastVotes = 0; ///< The block's, for the next barrier and at the last.
  SimdGroupStop stop = SimdGroupStop::Barrier; ///< A SIMD group writes it only for another reason.
  uint32_t parked = 0; ///< At a poll: lanes that are held up, and may be the ones it waits for.
  uint32_t turns = 0;  ///< Of loops that poll, since the last stop for that.
  /// One bit makes the SIMD group go on as that lane alone, and wait as the reference engine's threads do.
  uint32_t only = ~0U;
};

/// A kernel's vector code for one layout. It has one of the two functions.
struct VectorForm {
  /// Runs the SIMD groups of each block that follows in x from the context's on.
  void (*runBlocks)(const std::byte *params, const SimdGroupPlace *simdGroups,
                    uint32_t simdGroupCount, uint32_t blockCount);
  /// Runs one SIMD group until it stops. `resume` is 0 at first.
  uint32_t (*runSimdGroup)(const std::byte *params, uint32_t blockX, uint32_t column, uint32_t row,
                           uint32_t plane, uint64_t lanes, std::byte *locals, std::byte *frame,
                           SimdGroupSignals *signals, uint32_t resume);
  uint64_t stackBytes;
  uint32_t localBytes; ///< Of a SIMD group's local variables.
  uint32_t frameBytes; ///< Of the values that a SIMD group keeps while it is stopped.
  uint32_t width;
  SimdGroupLayout layout;
  /// A SIMD group is short and shares nothing with its block, so SIMD groups may run in the order of memory.
  uint32_t isStreaming;
  /// Its F, BW, DQ and VL parts, which the rest of the module does without.
  uint32_t needsAvx512;
};

} // namespace warpcc::cpu
