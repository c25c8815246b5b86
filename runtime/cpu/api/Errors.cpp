// The API that reads and names errors.
#include "runtime/cpu/api/Context.h"

using namespace warpcc::cpu;

namespace {

struct ErrorText {
  int code;
  const char *name, *message;
};

constexpr ErrorText errorTexts[] = {
#include "CudaErrors.inc"
};

ErrorText textOf(cudaError_t error) {
  constexpr const char *unknown = "unrecognized error code";
  const ErrorText *found = std::ranges::find(errorTexts, static_cast<int>(error), &ErrorText::code);
  return found == std::end(errorTexts) ? ErrorText{error, unknown, unknown} : *found;
}

} // namespace

const char *cudaGetErrorName(cudaError_t error) { return textOf(error).name; }
const char *cudaGetErrorString(cudaError_t error) { return textOf(error).message; }

cudaError_t cudaPeekAtLastError() { return context().thread().lastError; }
cudaError_t cudaGetLastError() { return std::exchange(context().thread().lastError, cudaSuccess); }
