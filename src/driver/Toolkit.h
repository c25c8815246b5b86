#pragma once

#include "driver/Options.h"
#include "support/Workspace.h"

#include <set>

namespace warpcc {

namespace cache {
class Store;
}

/// NVIDIA's CUDA toolkit, which supplies headers, libdevice, ptxas, fatbinary and cudart.
struct Toolkit {
  std::string root;
  /// From `--target-directory` and `--libdevice-directory`.
  std::string targetDirectory, libdeviceDirectory;
  /// 13, 0 and 88 for V13.0.88.
  unsigned major = 0, minor = 0, build = 0;
  /// What its ptxas can assemble for.
  std::set<Architecture> architectures;
  Architecture defaultArchitecture;

  std::string tool(llvm::StringRef name) const { return root + "/bin/" + name.str(); }
  /// Where these are differs between NVIDIA's installer, Debian, pip and conda.
  std::string includeDirectory() const;
  std::string libraryDirectory() const;
  std::string libdevice() const;
  /// One of the sources in bin/crt that turn linked device code into an object.
  std::string stub(llvm::StringRef name) const;
  /// The newest PTX that it is known to take, which its headers count on: 90 for 9.0.
  unsigned ptxVersion() const;
  /// Whether its runtime API is one that our own runtimes know. Structs and signatures change between
  /// major versions.
  bool suitsOurRuntimes() const { return major <= 13; }
};

/// The entries of `directory` whose names start with `prefix`, the highest version first.
Arguments newestFirst(const llvm::Twine &directory, llvm::StringRef prefix);

/// Looks in `--cuda-path` if given. Otherwise in CUDA_HOME, CUDA_PATH, beside warpcc, where PATH has
/// ptxas, in the active Python environment, and where installers put it.
llvm::Expected<Toolkit> findToolkit(const Options &options, Workspace &workspace,
                                    const cache::Store *store = nullptr);

} // namespace warpcc
