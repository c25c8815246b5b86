#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace warpcc {

/// Everything that decides how one device module becomes code for the host.
struct CpuOptions {
  /// 90 for sm_90.
  unsigned architecture = 0;
  /// The module has been through the GPU pipeline. Run it as it is, and check its accesses.
  bool emulate = false;
  /// Tell the checker of every access and every synchronisation.
  bool check = false;
  bool optimize = true;
  /// As for -march: a processor, "native", or nothing.
  std::string processor;
  /// Give each kernel that can have one a second form, for the vector engine.
  bool vectorize = false;
  /// Set no limit on how much vector code the module gets.
  bool vectorizeAll = false;
  /// Say for each kernel which engine runs it, and why.
  bool engineRemarks = false;
  /// sm_90a and its kin allow more than 48 KB.
  bool largeStaticShared = false;
  /// Other objects may use the module's functions and variables, and it theirs.
  bool relocatable = false;
  bool keepDebugInfo = false;
  /// Run the IR verifier after every step.
  bool verifyEach = false;
  /// Messages pass over code from these directories, and name the user's line that it was inlined at.
  std::vector<std::string> systemDirectories;
};

/// How the host side of a source finds its ModuleRecord. It is made local once the two are joined.
constexpr llvm::StringLiteral cpuModuleSymbol = "__warpcc_module";

} // namespace warpcc
