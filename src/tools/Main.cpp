#include "driver/Build.h"
#include "driver/Crash.h"
#include "driver/OptionParser.h"
#include "driver/Plan.h"
#include "support/Error.h"
#include "tools/Manual.h"
#include "tools/Tools.h"

#include <llvm/Support/Signals.h>

using namespace warpcc;

static llvm::Expected<int> dispatch(llvm::StringRef program, llvm::ArrayRef<std::string> args) {
  if (!args.empty() && args.front() == crashReportArgument)
    return reportCrash(args.drop_front());
  for (const Tool &tool : allTools())
    if (!args.empty() && args.front() == tool.name)
      return tool.run(args.drop_front());

  llvm::Expected<Options> options = parseOptions(args);
  if (!options)
    return options.takeError();
  if (!options->inputs.empty() && !options->help && !options->verbose)
    if (llvm::Error error = checkIsNoCommand(options->inputs.front()))
      return error;
  options->emulateNvccIdentity = !program.ends_with(stepExecutable);
  if (options->help)
    printManual(llvm::outs(), *options->help);
  else if (options->version)
    llvm::outs() << versionText(*options);
  else if (llvm::Error error = build(*options))
    return error;
  return 0;
}

int main(int argc, char **argv) {
  llvm::sys::PrintStackTraceOnErrorSignal(argv[0]);
  llvm::Expected<int> status = dispatch(argv[0], std::vector<std::string>(argv + 1, argv + argc));
  if (status)
    return *status;
  printError(status.takeError());
  return 1;
}
