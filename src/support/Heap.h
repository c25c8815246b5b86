#pragma once

namespace warpcc {

/// Sets the C library's heap up for a compile, which grows by tens of megabytes in small steps.
void tuneHeap();

} // namespace warpcc
