#include "driver/Runner.h"

#include "driver/CudaCompile.h"
#include "driver/Preprocess.h"
#include "support/Parallel.h"

#include <llvm/Support/Path.h>

using llvm::Error;

namespace warpcc {

Error RunContext::run(const Command &command, std::string *log) const {
  using llvm::sys::path::filename;
  std::string printed;
  Error error = times.time(filename(command.argv[0]).str(), filename(command.output).str(), [&] {
    return log ? workspace.capture(command, printed) : workspace.run(command);
  });
  if (log)
    *log += printed;
  return error;
}

static Error perform(const Command &command, const RunContext &context) {
  return context.run(command);
}

static Error perform(const CudaJob &job, const RunContext &context) {
  return compileCuda(job, context);
}

static Error perform(const PreprocessJob &job, const RunContext &context) {
  return preprocessCuda(job, context);
}

Error runPlan(const Plan &plan, const RunContext &context, unsigned threads) {
  auto run = [&](const auto &step) {
    if (context.verbose)
      llvm::errs() << describe(step);
    return perform(step, context);
  };
  if (Error error = runInParallel(plan.compiles.size(), threads, [&](size_t index) {
        return std::visit(run, plan.compiles[index]);
      }))
    return error;
  for (const Command &link : plan.links)
    if (Error error = run(link))
      return error;
  return Error::success();
}

} // namespace warpcc
