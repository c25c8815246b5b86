#include "frontend/cache/Store.h"

#include "support/Error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/EndianStream.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/xxhash.h>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace warpcc::cache {
namespace {

constexpr size_t backlogFiles = 256;
constexpr off_t logBytes = 1 << 20;

struct StoredFile {
  std::string path;
  uint64_t bytes;
  llvm::sys::TimePoint<> lastUse;
};

std::vector<StoredFile> filesIn(const std::string &directory) {
  std::vector<StoredFile> files;
  std::error_code failure;
  for (fs::directory_iterator file(directory, failure), end; !failure && file != end;
       file.increment(failure))
    if (llvm::ErrorOr<fs::basic_file_status> status = file->status())
      files.push_back({file->path(), status->getSize(),
                       std::max(status->getLastAccessedTime(), status->getLastModificationTime())});
  return files;
}

llvm::Expected<uint64_t> limitFromEnvironment() {
  std::string size = llvm::sys::Process::GetEnv("WARPCC_CACHE_SIZE").value_or("");
  std::optional policy = llvm::expectedToOptional(
      llvm::parseCachePruningPolicy("cache_size_bytes=" + (size.empty() ? "4g" : size)));
  if (!policy)
    return userError("WARPCC_CACHE_SIZE is '{0}'; give a size such as 500m or 10g", size);
  return policy->MaxSizeBytes;
}

/// The cache is a directory of its own inside the one that the user names, so `clear` removes nothing
/// of theirs.
llvm::Expected<std::string> directoryFromEnvironment() {
  llvm::SmallString<128> directory(llvm::sys::Process::GetEnv("WARPCC_CACHE_DIR").value_or(""));
  if (directory.empty()) {
    if (!llvm::sys::path::cache_directory(directory) || directory.empty())
      return userError("there is no home directory for the cache; set WARPCC_CACHE_DIR");
    llvm::sys::path::append(directory, "warpcc");
  }
  llvm::sys::path::append(directory, "header-cache");
  std::ignore = fs::make_absolute(directory);
  return std::string(directory);
}

} // namespace

Blob Blob::copyOf(StringRef contents) {
  std::unique_ptr file = llvm::MemoryBuffer::getMemBufferCopy(contents);
  StringRef copy = file->getBuffer();
  return {std::move(file), copy, llvm::xxh3_64bits(copy)};
}

Lock::~Lock() { close(descriptor); }

llvm::Expected<Store> Store::open() {
  Store store;
  if (llvm::Error error = directoryFromEnvironment().moveInto(store.root))
    return error;
  if (llvm::Error error = limitFromEnvironment().moveInto(store.limit))
    return error;
  for (Partition partition : {Partition::Entries, Partition::PendingRequests})
    if (std::error_code failure =
            fs::create_directories(store.pathOf(partition), true, fs::owner_all))
      return userError("cannot make the cache in '{0}': {1}", store.root, failure.message());
  // Whoever can write an entry decides what is compiled.
  fs::file_status status;
  if (fs::status(store.root, status) || status.getUser() != geteuid() ||
      (status.permissions() & (fs::group_write | fs::others_write)))
    return userError("the cache in '{0}' is not used, because others can write to it", store.root);

  if (std::error_code failure = fs::status("/proc/self/exe", status))
    return userError("cannot tell which warpcc this is: {0}", failure.message());
  store.buildId = llvm::formatv(
      "{0:x-}-", status.getSize() ^ status.getLastModificationTime().time_since_epoch().count());
  return store;
}

std::string Store::pathOf(Partition partition, StringRef key) const {
  return (root + (partition == Partition::Entries ? "/entries" : "/backlog") +
          (key.empty() ? "" : "/") + key)
      .str();
}

std::string Store::keyOf(StringRef description) const {
  llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(description));
  return llvm::formatv("{0}{1:x-16}{2:x-16}", buildId, hash.high64, hash.low64);
}

std::optional<Blob> Store::read(Partition partition, StringRef key) const {
  auto file = llvm::MemoryBuffer::getFile(pathOf(partition, key), /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!file || (*file)->getBufferSize() < sizeof(uint64_t))
    return std::nullopt;
  uint64_t checksum = llvm::support::endian::read64le((*file)->getBufferStart());
  StringRef contents = (*file)->getBuffer().drop_front(sizeof checksum);
  if (llvm::xxh3_64bits(contents) != checksum)
    return std::nullopt;
  return Blob{std::move(*file), contents, checksum};
}

bool Store::write(Partition partition, StringRef key, StringRef contents) const {
  // A write past `ulimit -f` would not fail, but kill the compile.
  rlimit fileSize = {};
  if (getrlimit(RLIMIT_FSIZE, &fileSize) ||
      contents.size() + sizeof(uint64_t) > std::min(fileSize.rlim_cur, limit))
    return false;
  // What a killed writer leaves behind is never used, so it is trimmed in its turn.
  int descriptor = -1;
  llvm::SmallString<128> staging;
  if (fs::createUniqueFile(pathOf(partition, "partial-%%%%%%%%%%%%"), descriptor, staging,
                           fs::OF_None, fs::owner_read | fs::owner_write))
    return false;
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  llvm::support::endian::write(out, llvm::xxh3_64bits(contents), llvm::endianness::little);
  out << contents;
  out.close();
  bool written = !out.has_error() && !fs::rename(staging, pathOf(partition, key));
  if (!written)
    unlink(staging.c_str());
  out.clear_error();
  trim(partition);
  return written;
}

void Store::trim(Partition partition) const {
  std::vector<StoredFile> files = filesIn(pathOf(partition));
  llvm::sort(files, [](const StoredFile &a, const StoredFile &b) { return a.lastUse > b.lastUse; });
  uint64_t bytes = 0;
  for (auto [index, file] : llvm::enumerate(files)) {
    bytes += file.bytes;
    if (bytes > limit || (partition == Partition::PendingRequests && index >= backlogFiles))
      unlink(file.path.c_str());
  }
}

bool Store::remove(Partition partition, StringRef key) const {
  return !fs::remove(pathOf(partition, key));
}

std::vector<std::string> Store::keys(Partition partition) const {
  std::vector<std::string> keys;
  for (const StoredFile &file : filesIn(pathOf(partition)))
    if (StringRef key = llvm::sys::path::filename(file.path); key.starts_with(buildId))
      keys.push_back(key.str());
  return keys;
}

std::unique_ptr<Lock> Store::lock(StringRef key, bool wait) const {
  // Each key locks its own byte of one empty file.
  int descriptor = ::open((root + "/lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  auto held = std::make_unique<Lock>(descriptor);
  struct flock byte = {.l_type = F_WRLCK,
                       .l_whence = SEEK_SET,
                       .l_start = static_cast<off_t>(llvm::xxh3_64bits(key) >> 2),
                       .l_len = 1};
  return fcntl(descriptor, wait ? F_OFD_SETLKW : F_OFD_SETLK, &byte) ? nullptr : std::move(held);
}

void Store::appendToLog(StringRef lines) const {
  std::string path = root + "/log";
  int descriptor = ::open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  if (::write(descriptor, lines.data(), lines.size()) > 0 &&
      lseek(descriptor, 0, SEEK_CUR) > logBytes)
    std::ignore = fs::rename(path, path + ".old");
  close(descriptor);
}

std::string Store::log() const {
  std::string lines;
  for (const char *name : {"/log.old", "/log"})
    if (auto file = llvm::MemoryBuffer::getFileAsStream(root + name))
      lines += (*file)->getBuffer();
  return lines;
}

Store::Usage Store::usage(Partition partition) const {
  Usage usage;
  for (const StoredFile &file : filesIn(pathOf(partition))) {
    ++usage.files;
    usage.bytes += file.bytes;
  }
  return usage;
}

llvm::Error Store::clear() const {
  std::vector<std::string> paths = {root + "/log", root + "/log.old"};
  for (Partition partition : {Partition::PendingRequests, Partition::Entries})
    for (StoredFile &file : filesIn(pathOf(partition)))
      paths.push_back(std::move(file.path));
  for (const std::string &path : paths)
    if (std::error_code failure = fs::remove(path))
      return userError("cannot remove '{0}': {1}", path, failure.message());
  return llvm::Error::success();
}

} // namespace warpcc::cache
