// What one multiprocessor of each GPU architecture holds. The CPU target describes itself with these
// figures, and `warpcc report` works out occupancy from them.
#pragma once

namespace warpcc::cpu {

struct Multiprocessor {
  unsigned architecture;
  int threads, blocks, sharedKilobytes;

  int sharedBytes() const { return sharedKilobytes * 1024; }
  /// The driver takes this much for each block.
  int reservedSharedBytes() const { return architecture >= 80 ? 1024 : 0; }
};

/// An architecture that is not listed is like the one before it.
inline Multiprocessor multiprocessorOf(unsigned architecture) {
  constexpr Multiprocessor known[] = {
      {50, 2048, 32, 64},  {52, 2048, 32, 96},   {53, 2048, 32, 64},  {61, 2048, 32, 96},
      {62, 2048, 32, 64},  {70, 2048, 32, 96},   {75, 1024, 16, 64},  {80, 2048, 32, 164},
      {86, 1536, 16, 100}, {87, 1536, 16, 164},  {88, 1536, 16, 100}, {89, 1536, 24, 100},
      {90, 2048, 32, 228}, {110, 1536, 24, 228}, {120, 1536, 24, 100}};
  Multiprocessor unit = known[0];
  for (const Multiprocessor &candidate : known)
    if (candidate.architecture <= architecture)
      unit = candidate;
  return unit;
}

} // namespace warpcc::cpu
