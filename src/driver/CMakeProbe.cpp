#include "driver/CMakeProbe.h"

#include "driver/Link.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/xxhash.h>

using llvm::StringRef;
using llvm::sys::Process;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace warpcc {

/// Build directories and the programs in them come to name this, so it is not kept in the cache.
static std::string viewDirectory(const Toolkit &toolkit) {
  std::string data = Process::GetEnv("XDG_DATA_HOME").value_or("");
  if (llvm::SmallString<128> home; !path::is_absolute(data) && path::home_directory(home))
    data = (home + "/.local/share").str();
  return data + "/warpcc/toolkits/" + llvm::utohexstr(llvm::xxh3_64bits(toolkit.root), true);
}

/// NVIDIA's wheels have libcudart.so.13 but no libcudart.so, without which find_package(CUDAToolkit)
/// fails. So CMake is shown a tree of links into the toolkit that also has those names.
static std::string rootWithPlainNames(const Toolkit &toolkit) {
  std::string libraries = toolkit.libraryDirectory(), view = viewDirectory(toolkit);
  if (libraries != toolkit.root + "/lib" || fs::exists(libraries + "/libcudart.so") ||
      fs::create_directories(view + "/lib"))
    return toolkit.root;
  // A link that is there already stays, so builds that run meanwhile are not disturbed.
  auto link = [&](const std::string &target, const llvm::Twine &name) {
    if (!fs::exists(view + "/" + name))
      std::ignore = fs::remove(view + "/" + name);
    std::ignore = fs::create_link(target, view + "/" + name);
  };
  link("lib", "lib64");
  for (const std::string &entry : newestFirst(toolkit.root, ""))
    link(entry, path::filename(entry));
  for (const std::string &library : newestFirst(libraries, "")) {
    StringRef name = path::filename(library);
    link(library, "lib/" + name);
    if (name.contains(".so."))
      link(library, "lib/" + name.split(".so.").first + ".so");
    // CMake 3.25.1 stops without the library that this one has replaced.
    if (name.starts_with("libnvtx3interop.so"))
      link(library, "lib/libnvToolsExt.so");
  }
  return view;
}

std::string withDirectoryFirst(const std::string &directory, StringRef variable) {
  std::string rest = Process::GetEnv(variable).value_or("");
  return rest.empty() ? directory : directory + ":" + rest;
}

std::string describeToolkit(const Toolkit &toolkit, const Options &options) {
  bool isProbe = options.inputs == Arguments{"__cmake_determine_cuda"};
  std::string root = isProbe ? rootWithPlainNames(toolkit) : toolkit.root;
  std::string libdevice = toolkit.libdevice(), include = toolkit.includeDirectory();
  if (StringRef(libdevice).starts_with(toolkit.root))
    libdevice.replace(0, toolkit.root.size(), root);
  std::string text =
      llvm::formatv("#$ TOP={0}\n#$ NVVMIR_LIBRARY_DIR={1}\n#$ PATH={2}\n#$ INCLUDES={3}\n", root,
                    path::parent_path(libdevice), withDirectoryFirst(toolkit.root + "/bin", "PATH"),
                    Command{{"-I" + include}}.str());
  if (fs::exists(include + "/cccl"))
    text += "#$ SYSTEM_INCLUDES=" + Command{{"-isystem", include + "/cccl"}}.str() + "\n";
  return text + "#$ LIBRARIES=" + Command{toolkitLibraryFlags(toolkit)}.str() + "\n";
}

} // namespace warpcc
