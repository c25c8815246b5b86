#pragma once

#include "tools/report/Baseline.h"

namespace warpcc {

/// A table of the kernels, then the details of each.
void printReport(llvm::raw_ostream &out, llvm::ArrayRef<KernelReport> kernels);

void printComparison(llvm::raw_ostream &out, llvm::ArrayRef<KernelReport> kernels,
                     const Comparison &comparison);

/// One self-contained page, with the user's source beside the PTX.
llvm::Expected<std::string> htmlOf(llvm::ArrayRef<KernelReport> kernels,
                                   const Comparison &comparison);

} // namespace warpcc
