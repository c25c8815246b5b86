// The parts of a plan that --cpu and --emulate change.
#pragma once

#include "driver/CompilerFlags.h"
#include "driver/Plan.h"

namespace llvm {
class Module;
}

namespace warpcc {

/// The CPU plays one GPU. Of several, it takes the newest whose instructions it knows best.
DeviceTarget chooseCpuTarget(llvm::ArrayRef<DeviceTarget> targets);

CpuOptions cpuOptions(const BuildContext &build, const Architecture &architecture);

/// Joins the objects of the two sides and the CPU runtime into the job's output.
void planCpuJoin(CudaJob &job, const Toolkit &toolkit, const std::string &scratch);

/// Points the host side at the CPU runtime, and refuses the calls that it lacks.
llvm::Error adaptHostToCpu(llvm::Module &host);

std::string cpuRuntimePath(const Toolkit &toolkit);

} // namespace warpcc
