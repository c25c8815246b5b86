// What `warpcc report` knows about a kernel. Sizes are in bytes.
#pragma once

#include "passes/advice/LaunchShapes.h"

#include <string>
#include <vector>

namespace warpcc {

struct Place {
  std::string file;
  unsigned line = 0;

  auto operator<=>(const Place &) const = default;
};

/// A remark of the compiler's. Backticks in its text mark names.
struct Finding {
  Place place;
  std::string kind, message, advice;

  auto operator<=>(const Finding &) const = default;
};

struct Resources {
  unsigned registers = 0, spillStores = 0, spillLoads = 0, stack = 0, shared = 0, constant = 0;
  unsigned barriers = 0;
};

struct Occupancy {
  unsigned threads = 0;
  /// On one multiprocessor at once. With none, the launch fails.
  unsigned blocks = 0;
  /// Of the warps that it could hold.
  unsigned percent = 0;
  std::string limit;
};

struct Variant {
  std::string name, description;
  Resources resources;
};

struct PtxLine {
  Place place;
  std::string text;
};

struct KernelReport {
  std::string name, symbol, architecture;
  /// The file that was compiled, and where the kernel is defined.
  std::string source;
  Place place;
  Resources resources;
  std::optional<LaunchShape> launch;
  /// By rising block size: each multiple of a warp, and the launch's.
  std::vector<Occupancy> occupancy;
  std::vector<Finding> findings;
  /// In the order in which a launch tries them.
  std::vector<Variant> variants;
  std::optional<Finding> whyNoVariant;
  /// Against a baseline.
  std::vector<std::string> changes;
  /// Not saved.
  std::vector<PtxLine> ptx;

  /// That of its launch where that is known, or else the best.
  const Occupancy &usualOccupancy() const;
};

} // namespace warpcc
