// Errors that Clang words as a slip of the pen, when the cause is known: a name that CUDA has
// dropped, or a form that only nvcc takes. Nothing is declared for them, so a program remains free
// to define these names itself.
#include "frontend/dialect/Steps.h"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace warpcc::dialect {
namespace {

struct Dropped {
  StringRef names, replacement;
};

// clang-format off
constexpr Dropped droppedNames[] = {
    {"cudaThreadSynchronize", "cudaDeviceSynchronize"},
    {"cudaThreadExit", "cudaDeviceReset"},
    {"cudaThreadGetLimit", "cudaDeviceGetLimit"},
    {"cudaThreadSetLimit", "cudaDeviceSetLimit"},
    {"cudaThreadGetCacheConfig", "cudaDeviceGetCacheConfig"},
    {"cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig"},
    {"cudaConfigureCall cudaSetupArgument cudaLaunch", "cudaLaunchKernel"},
    {"cudaLaunchCooperativeKernelMultiDevice", "cudaLaunchCooperativeKernel on each device"},
    {"cudaSetDoubleForDevice cudaSetDoubleForHost", "the double as it is"},
    {"texture textureReference cudaBindTexture cudaBindTexture2D cudaBindTextureToArray "
     "cudaBindTextureToMipmappedArray cudaGetTextureReference cudaGetTextureAlignmentOffset",
     "a cudaTextureObject_t from cudaCreateTextureObject, passed to the kernel"},
    {"cudaUnbindTexture", "cudaDestroyTextureObject"},
    {"surface surfaceReference cudaBindSurfaceToArray cudaGetSurfaceReference",
     "a cudaSurfaceObject_t from cudaCreateSurfaceObject, passed to the kernel"},
    {"__shfl", "__shfl_sync(mask, ...)"},
    {"__shfl_up", "__shfl_up_sync(mask, ...)"},
    {"__shfl_down", "__shfl_down_sync(mask, ...)"},
    {"__shfl_xor", "__shfl_xor_sync(mask, ...)"},
    {"__any", "__any_sync(mask, ...)"},
    {"__all", "__all_sync(mask, ...)"},
    {"__ballot", "__ballot_sync(mask, ...)"},
    {"int_as_float", "__int_as_float"},
    {"float_as_int", "__float_as_int"},
    {"uint_as_float", "__uint_as_float"},
    {"float_as_uint", "__float_as_uint"},
    {"mul24", "__mul24"},
    {"umul24", "__umul24"},
    {"mulhi", "__mulhi"},
    {"mul64hi", "__mul64hi"},
    {"saturate", "__saturatef"},
    {"CUDA_SAFE_CALL CUT_CHECK_ERROR cutilSafeCall cutilCheckMsg",
     "a check of the cudaError_t, such as checkCudaErrors from the CUDA samples' helper_cuda.h"}};

constexpr Dropped droppedProperties[] = {
    {"clockRate", "cudaDevAttrClockRate"},
    {"memoryClockRate", "cudaDevAttrMemoryClockRate"},
    {"computeMode", "cudaDevAttrComputeMode"},
    {"deviceOverlap", "cudaDevAttrGpuOverlap"},
    {"kernelExecTimeoutEnabled", "cudaDevAttrKernelExecTimeout"},
    {"maxTexture1DLinear", "cudaDevAttrMaxTexture1DLinearWidth"},
    {"singleToDoublePrecisionPerfRatio", "cudaDevAttrSingleToDoublePrecisionPerfRatio"}};

constexpr Dropped droppedHeaders[] = {
    {"cutil.h cutil_inline.h cutil_inline_runtime.h shrUtils.h",
     "helper_cuda.h and helper_timer.h from the CUDA samples"},
    {"cutil_math.h", "helper_math.h from the CUDA samples"},
    {"nvToolsExt.h", "<nvtx3/nvToolsExt.h>"},
    {"nvToolsExtCuda.h", "<nvtx3/nvToolsExtCuda.h>"},
    {"nvToolsExtCudaRt.h", "<nvtx3/nvToolsExtCudaRt.h>"},
    {"cuda_texture_types.h texture_fetch_functions.h cuda_surface_types.h surface_functions.h "
     "sm_11_atomic_functions.h sm_12_atomic_functions.h sm_13_double_functions.h "
     "math_functions.hpp", "<cuda_runtime.h>"}};
// clang-format on

std::optional<std::string> replacementIn(ArrayRef<Dropped> table, StringRef name,
                                         StringRef before = "") {
  for (const Dropped &dropped : table)
    if (is_contained(llvm::split(dropped.names, ' '), name))
      return ("CUDA no longer has '" + name + "'; use " + before + dropped.replacement).str();
  return std::nullopt;
}

std::string wordAt(const Diagnostic &error) {
  const SourceManager &sources = error.getSourceManager();
  const char *start = sources.getCharacterData(error.getLocation()), *end = start;
  while (isAsciiIdentifierContinue(*end))
    ++end;
  return {start, end};
}

bool mentions(const Diagnostic &error, StringRef text) {
  SmallString<128> message;
  error.FormatDiagnostic(message);
  return message.str().contains(text);
}

} // namespace

std::optional<std::string> adviceFor(const Diagnostic &error) {
  if (error.getLocation().isInvalid())
    return std::nullopt;
  switch (error.getID()) {
  case diag::err_undeclared_var_use:
  case diag::err_undeclared_var_use_suggest:
  case diag::err_undeclared_use:
  case diag::err_undeclared_use_suggest:
  case diag::err_unknown_typename:
  case diag::err_unknown_typename_suggest:
  case diag::err_no_template:
  case diag::err_no_template_suggest:
    // Common words are taken for CUDA's only where they are used as it used them.
    if (std::string word = wordAt(error);
        (word != "texture" && word != "surface") || mentions(error, "no template named"))
      return replacementIn(droppedNames, word);
    return std::nullopt;
  case diag::err_no_member:
  case diag::err_no_member_suggest:
    if (!mentions(error, "cudaDeviceProp"))
      return std::nullopt;
    return replacementIn(droppedProperties, wordAt(error), "cudaDeviceGetAttribute with ");
  case diag::err_pp_file_not_found:
    return replacementIn(droppedHeaders, error.getArgStdStr(0));
  case diag::err_cuda_device_kernel_launch_require_rdc:
    return "a launch from device code needs -rdc=true";
  case diag::err_target_unsupported_type:
    if (!mentions(error, "__float128"))
      return std::nullopt;
    return "warpcc has no '__float128' in device code; use 'double'";
  case diag::err_variable_object_no_init:
    return "an array of run-time length can be initialized only with zeros or with scalars; assign "
           "to its elements, or use std::vector";
  default:
    return std::nullopt;
  }
}

} // namespace warpcc::dialect
