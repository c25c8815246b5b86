#pragma once

namespace warpcc {

/// Registers the x86 and NVPTX back ends. Any number of calls does it once.
void initializeLlvm();

} // namespace warpcc
