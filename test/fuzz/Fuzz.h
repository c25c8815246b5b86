// What the fuzz targets share. scripts/fuzz.sh runs them.
#pragma once

#include "support/Llvm.h"

#include <llvm/Support/raw_ostream.h>

#include <sys/mman.h>
#include <unistd.h>

namespace warpcc {

/// Each target defines this, and aborts where an input breaks one of its rules.
void fuzz(llvm::StringRef input);

/// A file in memory.
class InputFile {
public:
  explicit InputFile(llvm::StringRef contents) {
    llvm::raw_fd_ostream(descriptor, /*shouldClose=*/false) << contents;
    lseek(descriptor, 0, SEEK_SET);
  }
  InputFile(const InputFile &) = delete;
  ~InputFile() { close(descriptor); }

  const int descriptor = memfd_create("input", MFD_CLOEXEC);
  const std::string path = "/proc/self/fd/" + std::to_string(descriptor);
};

} // namespace warpcc

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers)
extern "C" int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
  warpcc::initializeLlvm();
  warpcc::fuzz({bytes, size});
  return 0;
}
