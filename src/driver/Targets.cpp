#include "driver/Targets.h"

#include "driver/Gpus.h"
#include "support/Error.h"

#include <clang/Basic/OffloadArch.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/WithColor.h>

#include <map>

using llvm::Error;
using llvm::StringRef;

namespace warpcc {
namespace {

bool isKnownToClang(unsigned number) {
  return clang::StringToOffloadArch(Architecture{number}.sm()) != clang::OffloadArch::UNKNOWN;
}

/// A toolkit may know newer chips than Clang does. Their machine code is made from the PTX of the
/// last major generation that Clang knows.
Architecture ptxFor(Architecture architecture) {
  while (!isKnownToClang(architecture.number) && architecture.number > 10)
    architecture.number = (architecture.number - 1) / 10 * 10;
  return architecture;
}

class TargetSet {
public:
  TargetSet(const Toolkit &toolkit, bool oneArchitecture)
      : toolkit(toolkit), oneArchitecture(oneArchitecture) {}

  Error add(const TargetRequest &request) {
    bool isSet = llvm::is_contained({"native", "all", "all-major"}, request.arch);
    if (isSet && !request.codes.empty())
      return userError("-arch={0} cannot be combined with -code", request.arch);
    if (request.arch == "native")
      return addNative();
    if (isSet) {
      addAll(/*majorOnly=*/request.arch == "all-major");
      return Error::success();
    }
    llvm::Expected<Architecture> architecture = lookUp(request.arch);
    if (!architecture)
      return architecture.takeError();
    DeviceTarget &target = at(*architecture);
    if (request.codes.empty()) {
      target.embedPtx = true;
      if (!request.arch.starts_with("compute_"))
        target.cubins.insert(*architecture);
      // Code for one chip or family runs on no later one, so portable PTX goes with it.
      if (!oneArchitecture && request.arch.starts_with("sm_"))
        at({architecture->number}).embedPtx = true;
    }
    for (const std::string &code : request.codes)
      if (Error error = addCode(target, code))
        return error;
    return Error::success();
  }

  std::vector<DeviceTarget> list() const {
    auto all = llvm::make_second_range(targets);
    return {all.begin(), all.end()};
  }

private:
  DeviceTarget &at(const Architecture &wanted) {
    Architecture architecture = ptxFor(wanted);
    return targets.try_emplace(architecture, DeviceTarget{architecture}).first->second;
  }

  llvm::Expected<Architecture> lookUp(StringRef name) const {
    // Code that asks for link-time optimisation is assembled at once.
    StringRef number = name;
    std::optional architecture =
        Architecture::parse(number.consume_front("lto_") ? ("sm_" + number).str() : name.str());
    if (architecture && toolkit.architectures.contains(*architecture)) {
      unsigned known = ptxFor(*architecture).number;
      if ((architecture->suffix == "a" && known != architecture->number) ||
          (architecture->suffix == "f" && known / 10 != architecture->number / 10))
        return userError("the features of '{0}' are newer than this warpcc; build for sm_{1}", name,
                         architecture->number);
      return *architecture;
    }
    auto names = llvm::map_range(toolkit.architectures, [](const auto &a) { return a.sm(); });
    return userError("unsupported GPU architecture '{0}'; CUDA {1}.{2} has {3}", name,
                     toolkit.major, toolkit.minor, llvm::join(names, ", "));
  }

  Error addCode(DeviceTarget &target, StringRef name) const {
    llvm::Expected<Architecture> code = lookUp(name);
    if (!code)
      return code.takeError();
    bool isPtx = name.starts_with("compute_");
    const Architecture &from = target.architecture;
    if (!isPtx && from.suffix == "f" && code->suffix.empty())
      code->suffix = "f";
    bool isPossible = isPtx || from.suffix == "a"
                          ? (isPtx ? ptxFor(*code) : *code) == from
                          : code->number >= from.number &&
                                (from.suffix.empty() || code->number / 10 == from.number / 10);
    if (!isPossible)
      return userError("code for '{0}' cannot be made from '{1}'", name,
                       target.architecture.compute());
    if (isPtx)
      target.embedPtx = true;
    else
      target.cubins.insert(*code);
    return Error::success();
  }

  Error addNative() {
    llvm::Expected<std::vector<GpuInfo>> gpus = queryGpus();
    if (!gpus) {
      llvm::WithColor::warning(llvm::errs(), "warpcc")
          << "-arch=native found no GPU, so building for " << toolkit.defaultArchitecture.sm()
          << ": " << llvm::toString(gpus.takeError()) << '\n';
      return add({toolkit.defaultArchitecture.sm(), {}});
    }
    for (const GpuInfo &gpu : *gpus) {
      std::string name = Architecture{unsigned(gpu.major * 10 + gpu.minor)}.sm();
      if (Error error = add({name, {name}}))
        return error;
    }
    return Error::success();
  }

  /// Machine code for each generation, and PTX of the newest major one for GPUs yet to come.
  void addAll(bool majorOnly) {
    Architecture newestMajor = toolkit.defaultArchitecture;
    for (const Architecture &architecture : toolkit.architectures) {
      bool isMajor =
          architecture.number % 10 == 0 || architecture == *toolkit.architectures.begin();
      if (!architecture.suffix.empty() || (majorOnly && !isMajor))
        continue;
      at(architecture).cubins.insert(architecture);
      newestMajor = isMajor ? architecture : newestMajor;
    }
    at(newestMajor).embedPtx = true;
  }

  const Toolkit &toolkit;
  bool oneArchitecture;
  std::map<Architecture, DeviceTarget> targets;
};

} // namespace

llvm::Expected<std::vector<DeviceTarget>> resolveTargets(const Options &options,
                                                         const Toolkit &toolkit) {
  std::vector<TargetRequest> requests = options.moreTargets;
  if (!options.target.arch.empty())
    requests.push_back(options.target);
  else if (!options.target.codes.empty())
    requests.push_back({toolkit.defaultArchitecture.compute(), options.target.codes});
  else if (requests.empty())
    requests.push_back({toolkit.defaultArchitecture.sm(), {}});

  TargetSet targets(toolkit,
                    llvm::is_contained({FinalPhase::DeviceIr, FinalPhase::Ptx, FinalPhase::Cubin},
                                       options.finalPhase));
  for (const TargetRequest &request : requests)
    if (Error error = targets.add(request))
      return error;
  return targets.list();
}

std::string generateCodeOption(const DeviceTarget &target) {
  Arguments codes;
  for (const Architecture &real : target.cubins)
    codes.push_back(real.sm());
  if (target.embedPtx)
    codes.push_back(target.architecture.compute());
  return "--generate-code=arch=" + target.architecture.compute() +
         ",code=" + llvm::join(codes, ",");
}

std::string listArchitectures(const Options &options, const Toolkit &toolkit) {
  std::string text;
  for (const Architecture &architecture : toolkit.architectures) {
    if (!architecture.suffix.empty())
      continue;
    if (options.listVirtualArchitectures && options.listRealArchitectures)
      text += "arch=" + architecture.compute() + ",code=" + architecture.sm() + "\n";
    else
      text += (options.listRealArchitectures ? architecture.sm() : architecture.compute()) + "\n";
  }
  return text;
}

} // namespace warpcc
