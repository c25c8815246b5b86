// Relocatable device code is linked by nvlink, ahead of the host's link.
#pragma once

#include "driver/GpuTools.h"

namespace warpcc {

/// Does an object, an archive or a static library behind `-l` hold relocatable device code?
bool hasRelocatableCode(const BuildContext &build, const Arguments &inputs);

/// Links the device code of `inputs`. `output` is an object, or under `-dlink` the cubin or fatbin
/// that the goal asks for. Intermediate files start with `scratch`.
std::vector<Command> planDeviceLink(const BuildContext &build, const Arguments &inputs,
                                    const std::string &scratch, const std::string &output);

/// Wraps relocatable `images` in an object that takes part in a later device link.
std::vector<Command> planRelocatableObject(const BuildContext &build, FatbinImages images,
                                           const std::string &scratch, const std::string &output);

} // namespace warpcc
