#pragma once

#include "driver/Plan.h"
#include "driver/Toolkit.h"
#include "tools/report/Model.h"

namespace llvm {
class DIFile;
class DiagnosticInfoOptimizationBase;
} // namespace llvm

namespace warpcc {

struct StudySettings {
  const Toolkit &toolkit;
  Workspace &workspace;
  std::optional<LaunchShape> launch;
  /// The user asked for it, so ptxas sees it too.
  bool keepsLineInformation;
};

/// Gathers the reports of one source for one architecture. Its steps come in this order.
class KernelAnalyzer {
public:
  KernelAnalyzer(llvm::StringRef source, const DeviceJob &job, const StudySettings &settings);

  void readLaunches(const llvm::Module &host);
  void listen(llvm::Module &device);
  void analyse(llvm::Module &device);
  llvm::Error assemble(llvm::StringRef ptx);
  const std::vector<KernelReport> &results() const { return reports; }

private:
  struct Kernel {
    KernelReport report;
    unsigned largestBlock;
  };

  bool isUsers(llvm::StringRef path) const;
  void record(const llvm::DiagnosticInfoOptimizationBase &remark);
  KernelReport complete(Kernel kernel, const llvm::StringMap<Resources> &figures,
                        const Architecture &architecture) const;

  std::string source;
  const DeviceJob &job;
  const StudySettings &settings;
  llvm::StringMap<LaunchShape> launches;
  llvm::StringMap<Kernel> kernels;
  std::vector<KernelReport> reports;
};

} // namespace warpcc
