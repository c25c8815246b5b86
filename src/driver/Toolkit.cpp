#include "driver/Toolkit.h"

#include "frontend/cache/FileDependencies.h"
#include "frontend/cache/Store.h"
#include "support/Error.h"
#include "support/Parallel.h"
#include "support/Resources.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/VersionTuple.h>
#include <llvm/Support/WithColor.h>

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace warpcc {

/// The first of `directories` under `root` that holds `file`, or else the first of all.
static std::string directoryWith(const std::string &root, const llvm::Twine &file,
                                 llvm::ArrayRef<StringRef> directories) {
  const StringRef *found = llvm::find_if(directories, [&](StringRef directory) {
    return fs::exists(root + "/" + directory + "/" + file);
  });
  return root + "/" + (found == directories.end() ? directories.front() : *found).str();
}

std::string Toolkit::includeDirectory() const {
  if (!targetDirectory.empty())
    return root + "/targets/" + targetDirectory + "/include";
  return directoryWith(root, "cuda_runtime.h", {"include", "targets/x86_64-linux/include"});
}

std::string Toolkit::libraryDirectory() const {
  if (!targetDirectory.empty())
    return root + "/targets/" + targetDirectory + "/lib";
  return directoryWith(root, "libcudart_static.a",
                       {"lib64", "targets/x86_64-linux/lib", "lib", "lib/x86_64-linux-gnu"});
}

std::string Toolkit::libdevice() const {
  constexpr const char *file = "libdevice.10.bc";
  if (!libdeviceDirectory.empty())
    return libdeviceDirectory + "/" + file;
  return directoryWith(root, file, {"nvvm/libdevice", "lib/nvidia-cuda-toolkit/libdevice"}) + "/" +
         file;
}

std::string Toolkit::stub(StringRef name) const {
  return directoryWith(root, name, {"bin/crt", "lib/nvidia-cuda-toolkit/bin/crt"}) + "/" +
         name.str();
}

unsigned Toolkit::ptxVersion() const {
  constexpr unsigned ofCuda12[] = {80, 81, 82, 83, 84, 85, 85, 85, 87, 88};
  constexpr unsigned newestKnown = 95;
  if (major == 12)
    return ofCuda12[std::min(minor, 9U)];
  return major == 13 ? std::min(90 + minor, newestKnown) : newestKnown;
}

/// The first part that `toolkit` lacks, or nothing.
static std::string missingPart(const Toolkit &toolkit) {
  for (const std::string &part :
       {toolkit.tool("ptxas"), toolkit.tool("fatbinary"),
        toolkit.includeDirectory() + "/cuda_runtime.h", toolkit.libdevice()})
    if (!fs::exists(part)) {
      StringRef name = part;
      name.consume_front(toolkit.root + "/");
      return name.str();
    }
  return "";
}

/// The directory `depth` levels above the place where `file` really is.
static std::string rootAbove(StringRef file, unsigned depth) {
  llvm::SmallString<128> path;
  if (fs::real_path(file, path))
    return "";
  while (depth-- > 0)
    llvm::sys::path::remove_filename(path);
  return path.str().str();
}

static std::string rootOfProgram(StringRef program) { return rootAbove(program, 2); }

/// A prefix such as /usr/local may hold only scripts and links that lead into a toolkit, and lack
/// its lesser files. The toolkit itself is then the one around libdevice.
static void followLinks(Toolkit &toolkit) {
  Toolkit behind = toolkit;
  behind.root = rootAbove(toolkit.libdevice(), 3);
  if (!fs::exists(toolkit.stub("link.stub")) && missingPart(behind).empty())
    toolkit.root = behind.root;
}

Arguments newestFirst(const llvm::Twine &directory, StringRef prefix) {
  Arguments found;
  std::error_code failure;
  for (fs::directory_iterator entry(directory, failure), end; !failure && entry != end;
       entry.increment(failure))
    if (llvm::sys::path::filename(entry->path()).starts_with(prefix))
      found.push_back(entry->path());
  llvm::sort(found, [](StringRef a, StringRef b) { return a.compare_numeric(b) > 0; });
  return found;
}

static Arguments usualPlaces() {
  auto variable = [](StringRef name) { return llvm::sys::Process::GetEnv(name).value_or(""); };
  std::string own = rootOfProgram(executablePath()), home = variable("HOME");
  llvm::ErrorOr<std::string> ptxas = llvm::sys::findProgramByName("ptxas");
  Arguments places = {variable("CUDA_HOME"), variable("CUDA_PATH"), own + "/cuda"};
  // NVIDIA's wheels unpack into nvidia/cu13, among an environment's packages or in pip's --target.
  auto addWheels = [&](const std::string &prefix) {
    if (prefix.empty())
      return;
    Arguments directories = {prefix};
    for (const std::string &python : newestFirst(prefix + "/lib", "python3"))
      llvm::append_values(directories, python + "/site-packages", python + "/dist-packages");
    for (const std::string &directory : directories)
      llvm::append_range(places, newestFirst(directory + "/nvidia", "cu1"));
  };
  addWheels(own);
  llvm::append_values(places, ptxas ? rootOfProgram(*ptxas) : "", variable("CONDA_PREFIX"), own);
  addWheels(variable("VIRTUAL_ENV"));
  addWheels(variable("CONDA_PREFIX"));
  llvm::append_values(places, "/usr/local/cuda", "/opt/cuda");
  llvm::append_range(places, newestFirst("/usr/local", "cuda-"));
  addWheels(home.empty() ? "" : home + "/.local");
  return places;
}

static llvm::Error findRoot(StringRef cudaPath, Toolkit &toolkit) {
  if (!cudaPath.empty()) {
    llvm::SmallString<128> absolute = cudaPath;
    std::ignore = fs::make_absolute(absolute);
    toolkit.root = absolute.str();
    std::string missing = missingPart(toolkit);
    if (!missing.empty())
      return userError("no CUDA toolkit in '{0}' (--cuda-path): it has no {1}", cudaPath, missing);
    return llvm::Error::success();
  }
  if (std::optional home = llvm::sys::Process::GetEnv("CUDA_HOME"); home && !home->empty()) {
    toolkit.root = *home;
    if (std::string missing = missingPart(toolkit); !missing.empty())
      llvm::WithColor::warning(llvm::errs(), "warpcc")
          << "passing over CUDA_HOME, as '" << *home << "' has no " << missing << '\n';
  }
  std::string nearest;
  for (const std::string &root : usualPlaces()) {
    toolkit.root = root;
    if (root.empty() || !fs::exists(toolkit.tool("ptxas")))
      continue;
    std::string missing = missingPart(toolkit);
    if (missing.empty())
      return llvm::Error::success();
    if (nearest.empty())
      nearest = llvm::formatv(" ('{0}' has no {1})", root, missing);
  }
  return userError("no CUDA toolkit in CUDA_HOME, CUDA_PATH, PATH, the Python environment or "
                   "/usr/local/cuda{0}; name its directory with --cuda-path, or get NVIDIA's with: "
                   "pip install 'cuda-toolkit[cccl,crt,cudart,nvcc,nvvm]==13.0.*'",
                   nearest);
}

/// The version follows "V" in "Cuda compilation tools, release 13.0, V13.0.88".
static bool readVersion(StringRef banner, Toolkit &toolkit) {
  llvm::VersionTuple version;
  if (version.tryParse(banner.split(", V").second.take_until(llvm::isSpace)))
    return false;
  toolkit.major = version.getMajor();
  toolkit.minor = version.getMinor().value_or(0);
  toolkit.build = version.getSubminor().value_or(0);
  return true;
}

/// The help for --gpu-name quotes each allowed value, and then the default.
static bool readArchitectures(StringRef help, Toolkit &toolkit) {
  auto [allowed, rest] = help.split("\n--gpu-name").second.split("Default value:");
  for (StringRef word : llvm::split(allowed, '\''))
    if (std::optional architecture = Architecture::parse(word))
      toolkit.architectures.insert(*architecture);
  std::optional fallback = Architecture::parse(rest.split('\'').second.split('\'').first);
  toolkit.defaultArchitecture = fallback.value_or(Architecture());
  return fallback.has_value();
}

/// What ptxas prints for --version, then for --help. Each takes it longer than a small kernel does.
static llvm::Expected<std::string> queryPtxas(const std::string &ptxas, Workspace &workspace,
                                              const cache::Store *store) {
  constexpr auto partition = cache::Store::Partition::Entries;
  std::string key = store ? store->keyOf(ptxas + std::to_string(cache::stampOf(ptxas))) : "";
  if (std::optional known = store ? store->read(partition, key) : std::nullopt)
    return known->contents.str();
  std::array<std::string, 2> printed;
  if (llvm::Error error = runInParallel(2, 2, [&](size_t index) {
        return workspace.capture({{ptxas, index == 0 ? "--version" : "--help"}}, printed[index]);
      })) {
    llvm::errs() << printed[0];
    return error;
  }
  std::string answers = printed[0] + printed[1];
  // A script could run another ptxas tomorrow.
  llvm::file_magic kind{};
  if (store && !llvm::identify_magic(ptxas, kind) && kind != llvm::file_magic::unknown)
    store->write(partition, key, answers);
  return answers;
}

llvm::Expected<Toolkit> findToolkit(const Options &options, Workspace &workspace,
                                    const cache::Store *store) {
  Toolkit toolkit = {.targetDirectory = options.targetDirectory,
                     .libdeviceDirectory = options.libdeviceDirectory};
  if (llvm::Error error = findRoot(options.cudaPath, toolkit))
    return error;
  followLinks(toolkit);
  std::string ptxas = toolkit.tool("ptxas"), answers;
  if (llvm::Error error = queryPtxas(ptxas, workspace, store).moveInto(answers))
    return error;
  if (!readVersion(answers, toolkit) || !readArchitectures(answers, toolkit))
    return userError("'{0}' does not answer as NVIDIA's ptxas does", ptxas);
  if (toolkit.major < 12)
    return userError("the toolkit in '{0}' is CUDA {1}.{2}; warpcc needs CUDA 12 or later",
                     toolkit.root, toolkit.major, toolkit.minor);
  return toolkit;
}

} // namespace warpcc
