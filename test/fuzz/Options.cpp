// A file of options is refused, or else yields flags that mean the same when read again, as a
// compile on another machine reads them.
// words: src/driver/OptionTable.cpp
#include "Fuzz.h"

#include "driver/OptionParser.h"
#include "driver/Targets.h"

void warpcc::fuzz(llvm::StringRef input) {
  // A path could name a file that never ends, and `native` asks the machine.
  if (input.contains('/') || input.contains("native"))
    return;
  InputFile file(input);
  std::optional options = llvm::expectedToOptional(parseOptions({"@" + file.path}));
  if (!options)
    return;
  Options again = llvm::cantFail(parseOptions(options->compileFlags));
  for (auto flags : {&Options::preprocessorFlags, &Options::hostCompilerFlags,
                     &Options::warningFlags, &Options::ptxasFlags})
    if (again.*flags != *options.*flags)
      llvm::report_fatal_error("the flags changed when they were read again");

  Toolkit toolkit = {.major = 13, .defaultArchitecture = {75}};
  toolkit.architectures = {{75}, {90}, {90, "a"}, {100}, {100, "f"}, {107}, {107, "f"}, {190}};
  llvm::consumeError(resolveTargets(*options, toolkit).takeError());
}
