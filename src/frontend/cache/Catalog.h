#pragma once

#include "frontend/cache/Entry.h"
#include "frontend/cache/Request.h"

namespace warpcc::cache {

/// The store's entries as one compile sees them: each is read and checked once, and stays the same
/// and in memory for as long as the catalog lives.
class Catalog {
public:
  struct Lookup {
    /// One that is up to date, though it may hold a refusal.
    const Entry *entry = nullptr;
    /// Without an entry, the file that made it out of date, if that is why.
    std::string changedFile;
  };

  explicit Catalog(const Store &store) : store(store) {}

  Lookup find(const Request &request);

  /// Builds the entry if `find` has none, and before it those that it builds on.
  const Entry &obtain(const Request &request);

  /// The entries that `entry` builds on, then itself.
  std::vector<const Entry *> closureOf(const Entry &entry) const;

private:
  struct Loaded {
    Blob blob;
    Entry entry;
  };

  const Entry &keep(llvm::StringRef key, Loaded loaded);

  const Store &store;
  FootprintChecker checker;
  llvm::StringMap<Loaded> byKey;
  llvm::DenseMap<uint64_t, const Entry *> byChecksum;
};

} // namespace warpcc::cache
