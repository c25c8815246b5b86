// What a parse learnt from the file system, and whether that is still so.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <map>
#include <set>

namespace warpcc::cache {

/// Changes whenever the file or directory does: it covers the inode's own time of change, which no
/// program can set back.
uint64_t stampOf(const llvm::Twine &path);

struct FileDependencies {
  struct File {
    llvm::StringRef path;
    /// While this holds, the file need not be read.
    uint64_t stamp;
    uint64_t contentHash;
    bool isSystem;
    void fields(auto &visit) { visit(path, stamp, contentHash, isSystem); }
  };

  /// A header that appears in one of these places would be found ahead of the one that was read.
  struct NegativeLookups {
    llvm::StringRef directory;
    uint64_t stamp;
    std::vector<llvm::StringRef> names;
    void fields(auto &visit) { visit(directory, stamp, names); }
  };

  std::vector<File> files;
  std::vector<NegativeLookups> absences;
  void fields(auto &visit) { visit(files, absences); }
};

/// Asks about each path once, so it lives no longer than one compile.
class FootprintChecker {
public:
  /// The first path that is not as it was, if there is one.
  std::optional<std::string> findChange(const FileDependencies &fileDependencies);

private:
  bool hasStamp(llvm::StringRef path, uint64_t stamp);

  llvm::StringMap<uint64_t> stamps;
};

/// The real file system, watched. It owns the strings of the footprint that it gives.
class FootprintRecorder : public llvm::vfs::ProxyFileSystem {
public:
  FootprintRecorder();

  /// `contents` are what the parse saw, which the file may no longer hold.
  void addFile(llvm::StringRef path, llvm::StringRef contents, bool isSystem);
  FileDependencies fileDependencies() const;

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override;

private:
  void addAbsence(const llvm::Twine &path);
  uint64_t settledStampOf(llvm::StringRef path) const;

  time_t start;
  llvm::StringSet<> paths;
  std::vector<FileDependencies::File> files;
  std::map<std::string, std::set<std::string>> absentNames;
};

} // namespace warpcc::cache
