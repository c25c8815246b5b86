#pragma once

#include "driver/Plan.h"
#include "frontend/TranslationUnit.h"

#include <deque>

namespace warpcc {

/// The make rule saying that the file's targets depend on whatever any side has read.
std::string dependencyRule(const DependencyFile &file, const std::deque<TranslationUnit> &sides);

} // namespace warpcc
