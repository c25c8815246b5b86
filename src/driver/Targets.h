#pragma once

#include "driver/Options.h"
#include "driver/Toolkit.h"

namespace warpcc {

/// One compile of the device side, and what the fatbin keeps of it.
struct DeviceTarget {
  Architecture architecture;
  /// Machine code is assembled for each of these.
  std::set<Architecture> cubins;
  bool embedPtx = false;
};

/// Gathers `-arch`, `-code` and `-gencode` into one target for each architecture, oldest first.
llvm::Expected<std::vector<DeviceTarget>> resolveTargets(const Options &options,
                                                         const Toolkit &toolkit);

/// The one option that asks for `target` on any machine.
std::string generateCodeOption(const DeviceTarget &target);

/// The text of `--list-gpu-arch` and `--list-gpu-code`.
std::string listArchitectures(const Options &options, const Toolkit &toolkit);

} // namespace warpcc
