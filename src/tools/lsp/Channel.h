// The Language Server Protocol's framing: a header with the length, then that much JSON.
#pragma once

#include <llvm/Support/JSON.h>
#include <llvm/Support/ThreadPool.h>

namespace warpcc {

class MessageReader {
public:
  explicit MessageReader(int descriptor) : descriptor(descriptor) {}

  /// Reads once, and hands over each message that is now complete. Returns whether more can come.
  bool receive(llvm::function_ref<void(llvm::json::Object)> handle);

private:
  int descriptor;
  std::string pending;
};

/// Sends in order, from a thread of its own, so that a peer which is not reading holds nobody up.
class MessageWriter {
public:
  explicit MessageWriter(int descriptor) : descriptor(descriptor) {}

  void post(llvm::json::Object message);
  /// After what has been posted. Later messages are dropped.
  void close();

private:
  int descriptor;
  llvm::StdThreadPool sender{llvm::hardware_concurrency(1)};
};

/// The member at `path` inside `object`, or null.
llvm::json::Value *member(llvm::json::Object &object, llvm::ArrayRef<llvm::StringRef> path);

/// The same, if it is a string; else empty.
llvm::StringRef stringAt(llvm::json::Object &object, llvm::ArrayRef<llvm::StringRef> path);

/// The same, if it is an integer; else -1.
int64_t integerAt(llvm::json::Object &object, llvm::ArrayRef<llvm::StringRef> path);

} // namespace warpcc
