#pragma once

#include <cupti.h>

namespace warpcc::profile {

/// Loads CUPTI, or throws. It is not linked, because pointing the loader at the toolkit would
/// change which of its other libraries the program gets.
void loadCupti();

/// A function of CUPTI, or throws.
void *findInCupti(const char *name);

/// Throws unless `result` is success.
void checkCupti(CUptiResult result, const char *name);

} // namespace warpcc::profile

#define CUPTI_FUNCTION(name) reinterpret_cast<decltype(&(name))>(findInCupti(#name))
#define CUPTI_CALL(name, ...) checkCupti(CUPTI_FUNCTION(name)(__VA_ARGS__), #name)
