// What CMake learns about the toolkit, from the first lines of nvcc's `-v`.
#pragma once

#include "driver/Toolkit.h"

namespace warpcc {

std::string describeToolkit(const Toolkit &toolkit, const Options &options);

/// The value of a variable such as PATH, with one more directory ahead of the others.
std::string withDirectoryFirst(const std::string &directory, llvm::StringRef variable);

} // namespace warpcc
