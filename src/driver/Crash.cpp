#include "driver/Crash.h"

#include "driver/OptionParser.h"
#include "driver/Planner.h"
#include "driver/Preprocess.h"
#include "support/Error.h"
#include "support/Llvm.h"
#include "support/Resources.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Signals.h>

#include <sys/wait.h>
#include <unistd.h>

using llvm::Error;
namespace fs = llvm::sys::fs;

namespace warpcc {

void reportFutureCrash(const Options &options, llvm::StringRef temporaryDirectory) {
  static Arguments words;
  static std::vector<char *> argv;
  words = {executablePath(), crashReportArgument.str(), temporaryDirectory.str()};
  llvm::append_range(words, options.commandLine);
  argv = argvOf(words);
  // LLVM runs this after it has printed the stack.
  llvm::sys::AddSignalHandler([](void *) { execv(argv[0], argv.data()); }, nullptr);
  llvm::install_fatal_error_handler([](void *, const char *reason, bool) {
    llvm::errs() << "LLVM: " << reason << '\n';
    std::abort();
  });
}

Error reportCrash(llvm::ArrayRef<std::string> args) {
  if (args.empty() || !Workspace::isTemporaryDirectory(args.front()))
    return userError("'{0}' is for warpcc's own use", crashReportArgument);
  // Tools that other threads had started are still this process's children.
  while (wait(nullptr) > 0) {
  }
  std::ignore = fs::remove_directories(args.front());
  printError(userError("the compiler crashed; this is a fault in warpcc, not in your code"));
  llvm::Expected<Options> options = parseOptions(args.drop_front());
  if (!options)
    return options.takeError();
  llvm::Expected<std::unique_ptr<Workspace>> workspace = Workspace::create();
  return workspace ? leaveReproducer(*options, **workspace) : workspace.takeError();
}

Error leaveReproducer(const Options &options, Workspace &workspace) {
  llvm::Expected<Toolkit> toolkit = findToolkit(options, workspace);
  if (!toolkit)
    return toolkit.takeError();
  llvm::SmallString<128> directory;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, directory);
  directory += "/warpcc-crash-XXXXXX";
  if (!mkdtemp(const_cast<char *>(directory.c_str())))
    return userError("cannot make a directory for a reproducer: {0}", std::strerror(errno));
  llvm::scope_exit removeIfEmpty([&] { rmdir(directory.c_str()); });

  llvm::Expected<std::vector<PreprocessJob>> jobs =
      planReproducers(options, *toolkit, workspace, directory);
  if (!jobs)
    return jobs.takeError();
  initializeLlvm();
  StageTimes times;
  for (const PreprocessJob &job : *jobs) {
    if (Error error = preprocessCuda(job, {workspace, times}))
      return error;
    llvm::errs() << "warpcc: note: for a bug report, '" << job.output << "' holds " << job.source
                 << " and its headers, and this repeats its compile:\n  " << job.equivalent.str()
                 << '\n';
  }
  return reportedError();
}

} // namespace warpcc
