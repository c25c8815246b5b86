#pragma once

#include "runtime/profile/Log.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

#include <string>
#include <vector>

namespace warpcc {

struct KernelProfile {
  /// The kernel's symbol, without the variant's suffix.
  std::string symbol;
  /// Empty for the generic kernel.
  std::string variant;
  profile::LaunchStatistics launches;
};

struct ProfileReport {
  /// By falling total time.
  std::vector<KernelProfile> kernels;
  /// Why launches may be missing from `kernels`.
  std::vector<std::string> problems;

  uint64_t totalTime() const;
};

/// Sums the entries that the profiled processes wrote.
ProfileReport readProfileLog(llvm::StringRef log);

void printProfileTable(llvm::raw_ostream &out, const ProfileReport &report);
void printProfileJson(llvm::raw_ostream &out, const ProfileReport &report, int exitStatus);

} // namespace warpcc
