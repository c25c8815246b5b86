// The saved form of a report. docs/report.md lists its fields.
#pragma once

#include "tools/report/Model.h"

#include <llvm/Support/JSON.h>

namespace warpcc {

llvm::json::Object jsonOf(const KernelReport &kernel);

/// The whole document, with its format version.
llvm::json::Object jsonOf(llvm::ArrayRef<KernelReport> kernels);

llvm::Expected<std::vector<KernelReport>> readReport(const std::string &path);

} // namespace warpcc
