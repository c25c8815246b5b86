#include "driver/Plan.h"

#include <llvm/Support/FormatVariadic.h>

namespace warpcc {

std::string describe(const Command &command) { return "#$ " + command.str() + "\n"; }

std::string describe(const CudaJob &job) {
  std::string text = describe(job.equivalent);
  auto step = [&](const llvm::Twine &line) { text += ("#    " + line + "\n").str(); };
  if (job.finalPhase == FinalPhase::Object)
    step("host, in process: " + Command{job.hostClangArguments}.str());
  for (const DeviceJob &device : job.devices) {
    std::string name = device.gpu.architecture.compute();
    // CMake reads the default architecture from these words.
    step("-arch " + name + ", in process: " + Command{device.clangArguments}.str());
    std::string pipeline = !device.cpu ? "GPU" : device.cpu->emulate ? "GPU and CPU" : "CPU";
    for (const std::string &path : {device.irPath, device.ptxPath, device.objectPath})
      if (!path.empty())
        step(llvm::formatv("{0}, in process: {1} pipeline > {2}", name, pipeline,
                           Command{{path}}.str())
                 .str());
    for (const Command &ptxas : device.assemble)
      step(ptxas.str());
  }
  if (job.fatbinary)
    step(job.fatbinary->str());
  if (!job.join.empty())
    step("host, in process: generate code > " + Command{{job.hostObjectPath}}.str());
  else if (job.finalPhase == FinalPhase::Object)
    step("host, in process: generate code, embed the fatbin > " + Command{{job.output}}.str());
  for (const Command &command : job.join)
    step(command.str());
  return text;
}

std::string describe(const PreprocessJob &job) {
  std::string text = describe(job.equivalent);
  for (const PreprocessJob::Side &side : job.sides)
    text += "#    in process: " + Command{side.clangArguments}.str() + "\n";
  return job.compileBundle ? text + describe(*job.compileBundle) : text;
}

} // namespace warpcc
