// What is remembered of each word: its last plain write, and two of the other accesses.
//
// Two are nearly always enough. One is kept for as long as no later access is ordered after it, and
// the other is the latest, so a write by any thread finds one that is not its own.
//
// Each has an array of its own, and a page of one takes memory only once it is written to.
#pragma once

#include "runtime/check/Sites.h"

#include <memory>

namespace warpcc::check {

struct FreeZeros {
  size_t mappedBytes; ///< 0 if they came from calloc.
  void operator()(void *memory) const;
};
template <class T> using Zeros = std::unique_ptr<T[], FreeZeros>;

/// Whether memory is likely to be used all over, so that large pages suit it.
enum class Use { Dense, Sparse };

/// If there are many, they are backed by memory only where they are touched.
void *allocateZeros(size_t bytes, Use use, FreeZeros &release);

template <class T> Zeros<T> zeros(size_t count, Use use) {
  FreeZeros release;
  void *memory = allocateZeros(count * sizeof(T), use, release);
  return {static_cast<T *>(memory), release};
}

struct ShadowCell {
  AccessTag &write, &kept, &latest;
  Mark &mark;
};

class Shadow {
public:
  Shadow() = default;
  explicit Shadow(size_t bytes, Use use = Use::Dense);

  ShadowCell operator[](size_t word) const {
    AccessTag *writes = stamps.get();
    return {writes[word], writes[words + word], writes[2 * words + word],
            reinterpret_cast<Mark *>(writes + 3 * words)[word]};
  }

  /// Calls `visit(cell, stamp)` for each word of an access, with the word's bytes added to the stamp.
  [[gnu::always_inline]] void forEachWord(size_t offset, size_t bytes, AccessTag stamp,
                                          auto visit) const {
    size_t word = offset / wordBytes, start = offset % wordBytes;
    for (size_t left = start + bytes;; left -= wordBytes, start = 0) {
      visit((*this)[word++], stamp | ((1U << std::min<size_t>(left, wordBytes)) - (1U << start)));
      if (left <= wordBytes)
        return;
    }
  }

  bool covers(size_t bytes) const { return bytes / wordBytes < words; }

  /// With no more than the addresses, for memory that starts at `base`.
  Cells cellsAt(uintptr_t base) const {
    const auto [write, kept, latest, mark] = (*this)[0];
    auto origin = [&](AccessTag &first) { return uintptr_t(&first) - 2 * base; };
    return {uintptr_t(&mark) - base, origin(write), origin(kept), origin(latest)};
  }

private:
  size_t words = 0;
  Zeros<AccessTag> stamps;
};

} // namespace warpcc::check
