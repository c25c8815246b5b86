#include "Cupti.h"

#include "Log.h"

#include <cstdlib>
#include <dlfcn.h>
#include <sstream>
#include <stdexcept>
#include <string>

namespace warpcc::profile {

static void *library;

static bool load(const std::string &name) {
  library = dlopen(name.c_str(), RTLD_NOW);
  const char *variable = std::getenv(cuptiVariable);
  std::istringstream directories(variable ? variable : "");
  for (std::string path; !library && std::getline(directories, path, ':');)
    library = dlopen(path.append("/").append(name).c_str(), RTLD_NOW);
  return library;
}

void loadCupti() {
  // These agree on the fields that we read of a kernel's record.
  if (!load("libcupti.so.13") && !load("libcupti.so.12"))
    throw std::runtime_error(
        "libcupti.so.13 or .12 is neither in the CUDA toolkit nor in LD_LIBRARY_PATH");
}

void *findInCupti(const char *name) {
  if (void *function = dlsym(library, name))
    return function;
  throw std::runtime_error(std::string("CUPTI has no ") + name);
}

void checkCupti(CUptiResult result, const char *name) {
  if (result == CUPTI_SUCCESS)
    return;
  const char *reason = "an unknown error";
  CUPTI_FUNCTION(cuptiGetResultString)(result, &reason);
  throw std::runtime_error(std::string(name) + " failed with " + reason);
}

} // namespace warpcc::profile
