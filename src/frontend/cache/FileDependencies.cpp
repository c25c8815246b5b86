#include "frontend/cache/FileDependencies.h"

#include "frontend/cache/Record.h"

#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include <sys/stat.h>

using llvm::StringRef;

namespace warpcc::cache {

/// No file has this stamp, so the contents decide.
constexpr uint64_t unsettled = 0;

static struct stat statusOf(const llvm::Twine &path) {
  struct stat status = {};
  stat(path.str().c_str(), &status);
  return status;
}

static uint64_t stampOf(const struct stat &status) {
  return llvm::xxh3_64bits(encode(status.st_dev, status.st_ino, status.st_size,
                                  status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                                  status.st_ctim.tv_sec, status.st_ctim.tv_nsec));
}

uint64_t stampOf(const llvm::Twine &path) { return stampOf(statusOf(path)); }

bool FootprintChecker::hasStamp(StringRef path, uint64_t stamp) {
  auto [known, isNew] = stamps.try_emplace(path);
  if (isNew)
    known->second = stampOf(path);
  return known->second == stamp;
}

std::optional<std::string> FootprintChecker::findChange(const FileDependencies &fileDependencies) {
  for (const FileDependencies::File &file : fileDependencies.files) {
    if (hasStamp(file.path, file.stamp))
      continue;
    auto contents = llvm::MemoryBuffer::getFile(file.path);
    if (!contents || llvm::xxh3_64bits((*contents)->getBuffer()) != file.contentHash)
      return file.path.str();
  }
  for (const FileDependencies::NegativeLookups &absent : fileDependencies.absences)
    if (!hasStamp(absent.directory, absent.stamp))
      for (StringRef name : absent.names)
        if (std::string path = (absent.directory + "/" + name).str(); llvm::sys::fs::exists(path))
          return path;
  return std::nullopt;
}

FootprintRecorder::FootprintRecorder()
    : ProxyFileSystem(llvm::vfs::getRealFileSystem()), start(std::time(nullptr)) {}

/// A stamp proves nothing if the file changed during the parse, or so recently that a second
/// change could fall in the same tick of the file system's clock.
uint64_t FootprintRecorder::settledStampOf(StringRef path) const {
  constexpr time_t coarsestTick = 2;
  struct stat status = statusOf(path);
  return status.st_ctim.tv_sec + coarsestTick < start ? stampOf(status) : unsettled;
}

void FootprintRecorder::addFile(StringRef path, StringRef contents, bool isSystem) {
  if (auto [kept, isNew] = paths.insert(path); isNew)
    files.push_back({kept->getKey(), unsettled, llvm::xxh3_64bits(contents), isSystem});
}

void FootprintRecorder::addAbsence(const llvm::Twine &path) {
  std::string text = path.str();
  StringRef directory = llvm::sys::path::parent_path(text);
  absentNames[directory.empty() ? "." : directory.str()].emplace(llvm::sys::path::filename(text));
}

FileDependencies FootprintRecorder::fileDependencies() const {
  FileDependencies fileDependencies = {files};
  for (FileDependencies::File &file : fileDependencies.files)
    file.stamp = settledStampOf(file.path);
  for (const auto &[directory, names] : absentNames)
    fileDependencies.absences.push_back(
        {directory, settledStampOf(directory), {names.begin(), names.end()}});
  return fileDependencies;
}

llvm::ErrorOr<llvm::vfs::Status> FootprintRecorder::status(const llvm::Twine &path) {
  auto status = ProxyFileSystem::status(path);
  if (!status)
    addAbsence(path);
  return status;
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
FootprintRecorder::openFileForRead(const llvm::Twine &path) {
  auto file = ProxyFileSystem::openFileForRead(path);
  if (!file)
    addAbsence(path);
  return file;
}

} // namespace warpcc::cache
