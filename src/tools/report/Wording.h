// Phrases that the terminal, the web page and the editor share.
#pragma once

#include "tools/report/Model.h"

namespace warpcc {

/// The demangled name without its return type and parameters.
std::string shortName(const KernelReport &kernel);

/// The name as the source writes it, with no namespace and no template arguments.
std::string bareName(const KernelReport &kernel);

/// The short name if that fits a column, else the bare one.
std::string tableName(const KernelReport &kernel);

/// "40 registers, 4096 bytes shared"
std::string describe(const Resources &resources);

/// "40 registers, 4096 bytes shared, 75% occupancy at 256 threads on sm_90"
std::string headline(const KernelReport &kernel);

/// "256 threads: 75%, limited by registers"
std::string describe(const Occupancy &point);

/// Where the launch's shape is known, "blocks of 16×16 threads".
std::string describeLaunch(const KernelReport &kernel);

/// A power of two, or the size that the kernel is launched with.
bool isWorthShowing(const KernelReport &kernel, const Occupancy &point);

} // namespace warpcc
