#include "tools/report/KernelAnalyzer.h"

#include "gpu/variants/Remarks.h"
#include "passes/Kernels.h"
#include "passes/advice/Advice.h"
#include "support/Resources.h"
#include "tools/report/Occupancy.h"
#include "tools/report/Ptx.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace warpcc {
namespace {

/// Takes the remarks of our passes, and leaves every other diagnostic to the usual handler.
struct RemarkListener : DiagnosticHandler {
  std::unique_ptr<DiagnosticHandler> usual;
  std::function<void(const DiagnosticInfoOptimizationBase &)> record;

  static bool isWanted(StringRef pass) { return is_contained({advicePass, variantsPass}, pass); }
  bool isAnalysisRemarkEnabled(StringRef pass) const override { return isWanted(pass); }
  bool isMissedOptRemarkEnabled(StringRef pass) const override { return isWanted(pass); }
  bool isPassedOptRemarkEnabled(StringRef pass) const override { return isWanted(pass); }
  bool isAnyRemarkEnabled() const override { return true; }

  bool handleDiagnostics(const DiagnosticInfo &info) override {
    const auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&info);
    if (!remark || !isWanted(remark->getPassName()))
      return usual->handleDiagnostics(info);
    record(*remark);
    return true;
  }
};

/// One spelling for each file: from the current directory if it is under that, else in full.
std::string tidyPath(StringRef baseDirectory, StringRef file) {
  SmallString<128> full(file), real, current;
  sys::path::make_absolute(baseDirectory, full);
  std::ignore = sys::fs::real_path(".", current);
  StringRef path = sys::fs::real_path(full, real) ? full : real;
  path.consume_front((current + "/").str());
  return path.str();
}

unsigned constantBytesOf(Function &kernel) {
  SmallPtrSet<const GlobalVariable *, 8> used;
  for (Function *function : reachableFrom(kernel))
    for (Instruction &instruction : instructions(*function))
      for (Value *operand : instruction.operands())
        if (const auto *variable = dyn_cast<GlobalVariable>(getUnderlyingObject(operand));
            variable && variable->getAddressSpace() == ConstantSpace)
          used.insert(variable);
  unsigned bytes = 0;
  for (const GlobalVariable *variable : used)
    bytes += kernel.getDataLayout().getTypeAllocSize(variable->getValueType());
  return bytes;
}

unsigned largestBlockOf(const Function &kernel) {
  StringRef bounds = kernel.getFnAttribute("nvvm.maxntid").getValueAsString();
  unsigned threads = bounds.empty() ? 1024 : 1;
  for (StringRef size : split(bounds, ','))
    if (unsigned number = 0; to_integer(size, number))
      threads *= number;
  return threads;
}

/// Unrolling repeats an access, and inlining a function. Each is said once.
void sortAndMerge(std::vector<Finding> &findings) {
  llvm::sort(findings);
  auto opening = [](const Finding &finding) {
    return std::tuple(finding.place, finding.kind, StringRef(finding.message).split(": ").first);
  };
  findings.erase(std::ranges::unique(findings, {}, opening).begin(), findings.end());
}

/// What only shows once ptxas has spoken.
void addResourceFindings(KernelReport &kernel) {
  const Resources &resources = kernel.resources;
  // ptxas unrolls loops too, and may have found registers for an array after all.
  if (resources.stack == 0)
    erase_if(kernel.findings, [](const Finding &finding) { return finding.kind == "local-array"; });
  if (resources.spillStores > 0)
    kernel.findings.push_back(
        {kernel.place, "spills",
         formatv("{0} registers are too few: {1} bytes are spilled to local memory.",
                 resources.registers, resources.spillStores),
         "Loosen any `__launch_bounds__` or `-maxrregcount`, unroll less, or split the kernel."});
  if (const Occupancy &usual = kernel.usualOccupancy(); kernel.launch && usual.blocks == 0)
    kernel.findings.push_back(
        {kernel.place, "launch-fails",
         formatv("A block of {0} threads cannot be launched; the limit is {1}.", usual.threads,
                 usual.limit),
         usual.limit == "registers"
             ? formatv("Launch smaller blocks, or add `__launch_bounds__({0})`.", usual.threads)
                   .str()
             : "Launch smaller blocks."});
}

} // namespace

KernelAnalyzer::KernelAnalyzer(llvm::StringRef source, const DeviceJob &job,
                               const StudySettings &settings)
    : source(tidyPath(".", source)), job(job), settings(settings) {}

bool KernelAnalyzer::isUsers(StringRef path) const {
  return none_of(job.systemDirectories, [&](const std::string &directory) {
    return path.starts_with(tidyPath(".", directory) + "/");
  });
}

void KernelAnalyzer::readLaunches(const Module &host) { launches = findLaunchShapes(host); }

void KernelAnalyzer::listen(Module &device) {
  forgetLibraryNames(device);
  for (Function &function : device) {
    if (!isKernel(function) || function.isDeclaration())
      continue;
    KernelReport report = {demangle(function.getName()), function.getName().str(), "", source};
    if (const DISubprogram *definition = function.getSubprogram())
      report.place = {tidyPath(definition->getDirectory(), definition->getFilename()),
                      definition->getLine()};
    if (auto found = launches.find(report.symbol); found != launches.end())
      report.launch = found->second;
    if (settings.launch)
      report.launch = settings.launch;
    kernels[function.getName()] = {report, largestBlockOf(function)};
  }
  auto listener = std::make_unique<RemarkListener>();
  listener->usual = device.getContext().getDiagnosticHandler();
  listener->record = [this](const auto &remark) { record(remark); };
  device.getContext().setDiagnosticHandler(std::move(listener));
}

void KernelAnalyzer::record(const DiagnosticInfoOptimizationBase &remark) {
  auto found = kernels.find(remark.getFunction().getName());
  if (found == kernels.end())
    return;
  KernelReport &report = found->second.report;
  Finding finding = {report.place, remark.getRemarkName().str(), remark.getMsg()};
  if (remark.isLocationAvailable() && remark.getLocation().getLine() > 0)
    if (std::string file = tidyPath(".", remark.getAbsolutePath()); isUsers(file))
      finding.place = {file, remark.getLocation().getLine()};
  for (const auto &argument : remark.getArgs())
    if (argument.Key == "Advice")
      finding.advice = argument.Val;
    else if (argument.Key == "Variant")
      return report.variants.push_back({argument.Val, finding.message});
  if (remark.getPassName() == advicePass)
    report.findings.push_back(finding);
  else
    report.whyNoVariant = finding;
}

void KernelAnalyzer::analyse(Module &device) {
  DenseMap<const DIFile *, bool> known;
  auto isUsersFile = [&](const DIFile &file) {
    auto [entry, isNew] = known.try_emplace(&file);
    if (isNew)
      entry->second = isUsers(tidyPath(file.getDirectory(), file.getFilename()));
    return entry->second;
  };
  if (job.gpu.optimize)
    attributeToUser(device, isUsersFile);
  for (auto &[symbol, kernel] : kernels)
    if (Function *function = device.getFunction(symbol)) {
      kernel.report.resources.constant = constantBytesOf(*function);
      if (job.gpu.optimize)
        Adviser{*function, kernel.report.launch, isUsersFile}.run();
    }
}

KernelReport KernelAnalyzer::complete(Kernel kernel, const StringMap<Resources> &figures,
                                      const Architecture &architecture) const {
  KernelReport &report = kernel.report;
  unsigned constant = report.resources.constant;
  report.architecture = architecture.sm();
  report.resources = figures.lookup(report.symbol);
  report.resources.constant = constant;
  for (Variant &variant : report.variants) {
    variant.resources = figures.lookup(report.symbol + "$" + variant.name);
    variant.resources.constant = constant;
  }
  if (!job.gpu.variants)
    report.whyNoVariant = {report.place, "Off", "No variant was built: the options rule them out.",
                           "Build without `-G`, `-rdc=true` and `--no-variants`."};
  report.occupancy = occupancyOf(report, architecture, kernel.largestBlock);
  addResourceFindings(report);
  sortAndMerge(report.findings);
  return report;
}

Error KernelAnalyzer::assemble(StringRef ptx) {
  PtxListing listing = readPtx(ptx);
  if (Error error = settings.workspace.write(job.ptxPath,
                                             settings.keepsLineInformation ? ptx : listing.plain))
    return error;
  StringMap<std::string> paths;
  for (auto &[symbol, kernel] : kernels)
    for (PtxLine line : listing.kernels[symbol]) {
      auto [path, isNew] = paths.try_emplace(line.place.file);
      if (isNew && !line.place.file.empty())
        path->second = tidyPath(".", line.place.file);
      if (isNew && !isUsers(path->second))
        path->second = "";
      line.place.file = path->second;
      kernel.report.ptx.push_back(line);
    }

  for (Command ptxas : job.assemble) {
    ptxas.argv.push_back("-v");
    std::string log;
    if (Error error = settings.workspace.capture(ptxas, log)) {
      errs() << log;
      return error;
    }
    StringMap<Resources> figures = readPtxasLog(log);
    StringRef target = StringRef(log).split("' for '").second.split('\'').first;
    Architecture architecture = Architecture::parse(target).value_or(job.gpu.architecture);
    for (const auto &[symbol, kernel] : kernels)
      if (figures.contains(symbol))
        reports.push_back(complete(kernel, figures, architecture));
  }
  std::ranges::sort(reports, {}, [&](const KernelReport &report) {
    return std::tuple(report.architecture, report.place.file != source, report.place, report.name);
  });
  return Error::success();
}

} // namespace warpcc
