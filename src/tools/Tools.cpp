#include "tools/Tools.h"

#include "support/Error.h"
#include "tools/Cache.h"
#include "tools/Devices.h"
#include "tools/Profile.h"
#include "tools/Run.h"
#include "tools/doc/Doc.h"
#include "tools/lsp/Lsp.h"
#include "tools/report/Report.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

namespace warpcc {

llvm::ArrayRef<Tool> allTools() {
  static constexpr Tool tools[] = {
      {"run", "FILE... [-- ARGS...]", "Build and run: on the GPU if there is one, else on the CPU",
       runProgram},
      {"devices", "", "List the GPUs and the CPU device, with their memory and limits", runDevices},
      {"profile", "PROGRAM [ARGS...]", "Time the kernels of any CUDA program", runProfile},
      {"report", "[OPTIONS] FILE...",
       "Show each kernel's registers and occupancy, and what slows it", runReport},
      {"doc", "NAME|WORDS...", "Look up a call, an intrinsic, an error or a topic, offline",
       runDoc},
      {"lsp", "[OPTIONS]", "Give an editor CUDA support, as a language server", runLsp},
      {"cache", "warm|fill|stats|clear", "Fill, inspect or empty the header cache", runCache},
  };
  return tools;
}

llvm::Error checkIsNoCommand(llvm::StringRef input) {
  if (!llvm::all_of(input, llvm::isLower) || llvm::sys::fs::exists(input))
    return llvm::Error::success();
  auto names = llvm::map_range(allTools(), [](const Tool &tool) { return tool.name; });
  if (llvm::is_contained(names, input))
    return userError("the command comes first, and options after it: warpcc {0} ...", input);
  if (llvm::is_contained({"help", "version"}, input))
    return userError("there is no command '{0}'; use 'warpcc --{0}'", input);
  if (input == "check")
    return userError("there is no command 'check'; use 'warpcc run --check FILE'");
  return userError("'{0}' is neither a file nor one of the commands: {1}", input,
                   llvm::join(names, ", "));
}

} // namespace warpcc
