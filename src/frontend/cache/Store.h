// The cache's directory: files that appear whole or not at all, and are checked whenever they are read.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace warpcc::cache {

struct Blob {
  std::unique_ptr<llvm::MemoryBuffer> file;
  llvm::StringRef contents;
  uint64_t checksum;

  static Blob copyOf(llvm::StringRef contents);
};

/// Held until it is destroyed, or until its process ends in any way.
class Lock {
public:
  explicit Lock(int descriptor) : descriptor(descriptor) {}
  Lock(const Lock &) = delete;
  ~Lock();

private:
  int descriptor;
};

/// Any number of threads and processes may use a store at once. Once it is open nothing fails:
/// what cannot be written is not there to read.
class Store {
public:
  enum class Partition { Entries, PendingRequests };

  struct Usage {
    size_t files = 0;
    uint64_t bytes = 0;
  };

  /// Opens, and if need be makes, the directory that the environment names.
  static llvm::Expected<Store> open();

  const std::string &directory() const { return root; }
  uint64_t sizeLimit() const { return limit; }

  /// Names a file after all that decides its contents. No other build of warpcc gives that name.
  std::string keyOf(llvm::StringRef description) const;

  std::optional<Blob> read(Partition partition, llvm::StringRef key) const;
  /// Makes room by dropping what was used longest ago. Returns whether it could write.
  bool write(Partition partition, llvm::StringRef key, llvm::StringRef contents) const;
  /// Returns whether the file is gone.
  bool remove(Partition partition, llvm::StringRef key) const;
  /// Those that this build of warpcc wrote.
  std::vector<std::string> keys(Partition partition) const;

  /// Nothing if someone else holds the lock, and `wait` is not set.
  std::unique_ptr<Lock> lock(llvm::StringRef key, bool wait) const;

  /// The log holds the newest megabyte or two.
  void appendToLog(llvm::StringRef lines) const;
  std::string log() const;

  Usage usage(Partition partition) const;
  llvm::Error clear() const;

private:
  std::string pathOf(Partition partition, llvm::StringRef key = "") const;
  void trim(Partition partition) const;

  std::string root;
  std::string buildId;
  uint64_t limit = 0;
};

} // namespace warpcc::cache
