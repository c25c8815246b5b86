#pragma once

namespace warpcc {

/// What device code may do to floating-point results. The defaults are nvcc's.
struct NumericMode {
  bool flushDenormals = false;
  bool preciseDivide = true;
  bool preciseSqrt = true;
  bool contract = true;
  /// `sinf` means `__sinf`, and so on.
  bool fastIntrinsics = false;
};

} // namespace warpcc
