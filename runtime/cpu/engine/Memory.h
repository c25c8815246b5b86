// The memory that device threads run in. It is reserved generously and backed only when touched.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace warpcc::cpu {

class Mapping {
public:
  /// `data()` is null if the system refuses.
  explicit Mapping(size_t bytes);
  ~Mapping();
  Mapping(const Mapping &) = delete;
  Mapping &operator=(const Mapping &) = delete;

  std::byte *data() const { return start; }
  size_t size() const { return bytes; }

private:
  std::byte *start;
  size_t bytes;
};

/// The fiber stacks of one host thread. They have no guard pages, which would cost two kernel
/// mappings for each of many thousand stacks: the compiler bounds each kernel's frames instead, and
/// adds a check where it cannot.
class StackPool {
public:
  /// Takes all stacks back, and makes them at least this large.
  void reset(size_t minimumBytes);

  /// The lowest address of a stack, or null if memory has run out.
  std::byte *take() {
    if (idle.empty() && !grow())
      return nullptr;
    std::byte *stack = idle.back();
    idle.pop_back();
    return stack;
  }
  void give(std::byte *stack) { idle.push_back(stack); }
  size_t stackBytes() const { return bytes; }

private:
  bool grow();

  size_t bytes = 0;
  std::vector<std::unique_ptr<Mapping>> slabs;
  std::vector<std::byte *> idle;
};

} // namespace warpcc::cpu
