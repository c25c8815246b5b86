#include "tools/doc/HeaderDigest.h"

#include "driver/CompilerFlags.h"
#include "frontend/cache/FileDependencies.h"
#include "frontend/cache/Store.h"
#include "frontend/comments/Declarations.h"
#include "support/Parallel.h"
#include "support/Resources.h"
#include "tools/doc/Reference.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/DynamicLibrary.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

using llvm::Error;
using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace warpcc {
namespace {

bool isErrorCode(const Declaration &declaration) {
  return llvm::is_contained({"cudaError", "cudaError_enum", "cublasStatus_t", "cufftResult_t"},
                            declaration.enumeration);
}

StringRef groupOf(const Declaration &declaration) {
  StringRef header = llvm::sys::path::filename(declaration.header);
  if (isErrorCode(declaration))
    return "Error codes";
  return llvm::StringSwitch<StringRef>(header)
      .Case("cuda.h", "Driver API")
      .StartsWith("cublas", "cuBLAS")
      .StartsWith("cufft", "cuFFT")
      .Cases({"cuda_fp16.h", "cuda_fp16.hpp", "cuda_bf16.h", "cuda_bf16.hpp"}, "Half precision")
      .StartsWith("math_", "Device math")
      .StartsWith("device_launch", "Built-in variables")
      .StartsWith("vector_", "Vector types")
      .Default(StringRef(declaration.name).starts_with_insensitive("cuda") ? "Runtime API"
                                                                           : "Device functions");
}

/// The headers' own helpers, which no program calls.
bool isInternal(const Declaration &declaration) {
  StringRef name = declaration.name;
  return StringRef(declaration.signature).contains("typename __nv_") ||
         llvm::any_of(
             std::array{"__internal", "__nv_tex", "__nv_surf", "__nv_it", "__nv_is", "__cuda"},
             [&](StringRef prefix) { return name.starts_with(prefix); }) ||
         name.ends_with("_impl") || (name.starts_with("__") && name.contains("Atomic"));
}

class DigestWriter {
public:
  DigestWriter(llvm::raw_ostream &out, const Toolkit &toolkit) : out(out) {
    std::string cudart =
        llvm::formatv("{0}/libcudart.so.{1}", toolkit.libraryDirectory(), toolkit.major);
    messageOf =
        reinterpret_cast<decltype(messageOf)>(llvm::sys::DynamicLibrary::getLibrary(cudart.c_str())
                                                  .getAddressOfSymbol("cudaGetErrorString"));
  }

  /// Overloads and redeclarations make one entry, described by the first that has a comment.
  void write(llvm::ArrayRef<const Declaration *> overloads) {
    const auto *commented = llvm::find_if(overloads, [](const Declaration *overload) {
      return !overload->comment.brief.empty() || !overload->comment.description.empty();
    });
    const Declaration &first = *overloads.front();
    const Declaration &described = commented == overloads.end() ? first : **commented;
    out << "= " << groupOf(first) << "\n# " << first.name << '\n';
    llvm::SetVector<StringRef> signatures;
    for (const Declaration *overload : overloads)
      if (!StringRef(overload->header).ends_with(".hpp") || signatures.empty())
        signatures.insert(overload->signature);
    for (StringRef signature : signatures)
      writeField(out, "Signature", signature);
    writeField(out, "Header", first.header);
    writeField(out, "Enumeration", first.enumeration);
    if (isErrorCode(first))
      writeField(out, "Number", std::to_string(*first.value));
    if (first.enumeration == "cudaError" && messageOf)
      writeField(out, "Message", messageOf(*first.value));
    for (const auto &[name, text] : first.members)
      writeField(out, "Member " + name, text.empty() ? " " : text);
    // What is said of the half-precision atomicAdd is not true of the others.
    if (groupOf(described) == groupOf(first))
      write(described.comment);
  }

private:
  void write(const Comment &comment) {
    writeField(out, "Brief", comment.brief);
    writeField(out, "Deprecated", comment.deprecated);
    writeField(out, "Description", comment.description);
    for (const auto &[name, text] : comment.parameters)
      writeField(out, "Parameter " + name, text);
    writeField(out, "Returns", comment.returns);
    writeField(out, "Related", comment.related);
  }

  llvm::raw_ostream &out;
  const char *(*messageOf)(int);
};

/// Command lines that together read every header of interest, each quickly.
std::vector<Arguments> readingCommands(const Toolkit &toolkit) {
  std::string directory = toolkit.includeDirectory();
  auto command = [&](Arguments args, const Arguments &flags, const Arguments &headers) {
    llvm::append_range(args, flags);
    for (const std::string &header : headers)
      if (fs::exists(llvm::Twine(directory) + "/" + header))
        llvm::append_values(args, "-include", header);
    return args;
  };
  Options options;
  Architecture newest = *toolkit.architectures.rbegin();
  Arguments cuda =
      deviceClangArguments({options, toolkit, {{newest}}}, newest, {"/dev/null", Language::Cuda});
  Arguments cxx = {"clang++",         "-resource-dir", resourcePath("clang"),
                   "-isystem",        directory,       "-fsyntax-only",
                   "-ferror-limit=0", "-xc++",         "/dev/null"};
  return {// The prelude leaves this header out. As NVRTC reads it, it needs no C library.
          command(cxx, {"-D__CUDACC__", "-D__CUDACC_RTC__"}, {"crt/math_functions.h"}),
          command(cuda, {}, {"cuda_fp16.h", "cuda_bf16.h"}),
          // cuBLAS would have the half-precision headers read again.
          command(cxx, {"-D__CUDA_FP16_H__", "-D__CUDA_BF16_H__", "-D__half=struct __half"},
                  {"cuda.h", "cuda_profiler_api.h", "cublas_v2.h", "cublasLt.h", "cufft.h"})};
}

llvm::Expected<std::string> makeDigest(const Toolkit &toolkit) {
  std::vector<Arguments> commands = readingCommands(toolkit);
  std::vector<std::vector<Declaration>> found(commands.size());
  if (Error error = runInParallel(commands.size(), commands.size(), [&](size_t index) {
        return readDeclarations(commands[index], toolkit.includeDirectory()).moveInto(found[index]);
      }))
    return error;

  llvm::MapVector<StringRef, std::vector<const Declaration *>> byName;
  for (const std::vector<Declaration> &declarations : found)
    for (const Declaration &declaration : declarations)
      if (!isInternal(declaration))
        byName[declaration.name].push_back(&declaration);
  std::string digest;
  llvm::raw_string_ostream out(digest);
  DigestWriter writer(out, toolkit);
  for (auto &[name, overloads] : byName) {
    // A few runtime calls can be made from kernels too. They are known for their host form.
    auto isDeviceForm = [](auto *overload) {
      return overload->header == "cuda_device_runtime_api.h";
    };
    if (!llvm::all_of(overloads, isDeviceForm))
      llvm::erase_if(overloads, isDeviceForm);
    writer.write(overloads);
  }
  return digest;
}

} // namespace

llvm::Expected<std::string> loadHeaderDigest(const Toolkit &toolkit) {
  constexpr auto partition = cache::Store::Partition::Entries;
  // A cache that cannot be opened only costs time.
  std::optional store = llvm::expectedToOptional(cache::Store::open());
  if (!store)
    return makeDigest(toolkit);
  // A header that is added or replaced changes its directory's time.
  std::string directory = toolkit.includeDirectory() + "/";
  std::string key = store->keyOf("doc " + directory + std::to_string(cache::stampOf(directory)));
  if (std::optional<cache::Blob> kept = store->read(partition, key))
    return kept->contents.str();
  llvm::Expected<std::string> digest = makeDigest(toolkit);
  if (digest)
    store->write(partition, key, *digest);
  return digest;
}

} // namespace warpcc
