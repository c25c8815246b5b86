#include "frontend/cache/Catalog.h"

#include "frontend/cache/Builder.h"

namespace warpcc::cache {

const Entry &Catalog::keep(llvm::StringRef key, Loaded loaded) {
  loaded.entry.checksum = loaded.blob.checksum;
  const Entry &entry = byKey.try_emplace(key, std::move(loaded)).first->second.entry;
  byChecksum[entry.checksum] = &entry;
  return entry;
}

Catalog::Lookup Catalog::find(const Request &request) {
  std::string key = request.keyIn(store);
  if (auto known = byKey.find(key); known != byKey.end())
    return {&known->second.entry};
  std::optional<Blob> blob = store.read(Store::Partition::Entries, key);
  if (!blob)
    return {};
  auto entry = decode<Entry>(blob->contents);
  for (const Entry::Import &import : entry.imports) {
    Lookup base = find({request.configuration, import.header.str()});
    if (!base.entry || base.entry->checksum != import.checksum)
      return {nullptr, base.changedFile};
  }
  if (std::optional<std::string> change = checker.findChange(entry.fileDependencies))
    return {nullptr, *change};
  return {&keep(key, {std::move(*blob), std::move(entry)})};
}

const Entry &Catalog::obtain(const Request &request) {
  if (const Entry *entry = find(request).entry)
    return *entry;
  std::string key = request.keyIn(store);
  std::string built = buildEntry(request, key, *this);
  // Someone may have been quicker, and others may already build on theirs.
  if (const Entry *entry = find(request).entry)
    return *entry;
  store.write(Store::Partition::Entries, key, built);
  store.remove(Store::Partition::PendingRequests, key);
  Blob blob = Blob::copyOf(built);
  auto entry = decode<Entry>(blob.contents);
  return keep(key, {std::move(blob), std::move(entry)});
}

std::vector<const Entry *> Catalog::closureOf(const Entry &entry) const {
  std::vector<const Entry *> closure;
  closure.reserve(entry.imports.size() + 1);
  for (const Entry::Import &import : entry.imports)
    closure.push_back(byChecksum.lookup(import.checksum));
  closure.push_back(&entry);
  return closure;
}

} // namespace warpcc::cache
