#pragma once

#include "driver/Plan.h"
#include "support/StageTimes.h"
#include "support/Workspace.h"

namespace llvm {
class Module;
}

namespace warpcc {

namespace cache {
class HeaderCache;
}

/// Watches device code on its way to PTX, for a tool that wants no object. The calls for one job come
/// in this order, and those for different jobs may come at once.
class CompileObserver {
public:
  virtual ~CompileObserver() = default;
  virtual void parsed(const DeviceJob &job, const llvm::Module &host) = 0;
  virtual void optimizing(const DeviceJob &job, llvm::Module &device) = 0;
  virtual void optimized(const DeviceJob &job, llvm::Module &device) = 0;
  /// Stands in for the rest of the job.
  virtual llvm::Error assemble(const DeviceJob &job, llvm::StringRef ptx) = 0;
};

/// What running jobs share.
struct RunContext {
  Workspace &workspace;
  StageTimes &times;
  bool verbose = false;
  CompileObserver *observer = nullptr;
  cache::HeaderCache *cache = nullptr;
  /// The process then ends soon, which frees its memory faster than destructors do.
  bool isOnlyCompile = false;

  /// Runs a tool as a stage of the build.
  /// With `log`, what it prints is appended there.
  llvm::Error run(const Command &command, std::string *log = nullptr) const;
};

llvm::Error runPlan(const Plan &plan, const RunContext &context, unsigned threads);

} // namespace warpcc
