#include "tools/Text.h"
#include "tools/report/Formats.h"
#include "tools/report/Wording.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

using llvm::formatv;
using llvm::raw_ostream;

namespace warpcc {

static std::string textOf(const Place &place) { return formatv("{0}:{1}", place.file, place.line); }

/// A library's kernel can have a name of thousands of characters. The JSON has it whole.
static std::string clipped(const std::string &name, size_t most) {
  return name.size() <= most ? name : name.substr(0, most - 3) + "...";
}

static void printTable(raw_ostream &out, llvm::ArrayRef<KernelReport> kernels) {
  auto row = [](auto... cells) {
    return formatv("{0,-7} {1,4} {2,6} {3,6} {4,7} {5,6} {6,12} {7,8} {8,8}  {9}\n", cells...)
        .str();
  };
  printBold(out, row("target", "regs", "spills", "stack", "shared", "const", "occupancy",
                     "variants", "findings", "kernel"));
  for (const KernelReport &kernel : kernels) {
    const Resources &used = kernel.resources;
    const Occupancy &usual = kernel.usualOccupancy();
    out << row(kernel.architecture, used.registers, used.spillStores, used.stack, used.shared,
               used.constant, formatv("{0}% at {1,-4}", usual.percent, usual.threads).str(),
               kernel.variants.size(), kernel.findings.size(), tableName(kernel));
  }
}

static void printOccupancy(raw_ostream &out, const KernelReport &kernel) {
  std::array<std::string, 3> rows = {"  block size", "  occupancy ", "  limited by"};
  for (const Occupancy &point : kernel.occupancy)
    if (isWorthShowing(kernel, point)) {
      rows[0] += formatv("{0,11}", point.threads);
      rows[1] += formatv("{0,11}", point.blocks ? std::to_string(point.percent) + "%" : "fails");
      rows[2] += formatv("{0,11}", point.percent == 100 ? "-"
                                   : point.limit == "launch bounds"
                                       ? "bounds"
                                       : llvm::StringRef(point.limit).split(' ').first);
    }
  out << llvm::join(rows, "\n") << '\n';
}

static void printFinding(raw_ostream &out, const Finding &finding, const std::string &lead) {
  printWrapped(out, "  ", lead + finding.message, terminalWidth(), /*hanging=*/2);
  if (!finding.advice.empty())
    printWrapped(out, "    -> ", finding.advice, terminalWidth());
}

static void printKernel(raw_ostream &out, const KernelReport &kernel) {
  printBold(out << '\n', clipped(kernel.name, 300));
  out << "\n  " << textOf(kernel.place) << ", for " << kernel.architecture
      << (kernel.launch ? ", in " : "") << describeLaunch(kernel) << '\n';
  printOccupancy(out, kernel);
  for (const Finding &finding : kernel.findings)
    printFinding(out, finding, textOf(finding.place) + ": ");
  for (const auto &[name, description, used] : kernel.variants)
    printWrapped(out, "  ",
                 formatv("variant `{0}`: {1}. {2}", name, describe(used), description).str(),
                 terminalWidth(), /*hanging=*/2);
  if (const std::optional<Finding> &reason = kernel.whyNoVariant)
    printFinding(out, *reason, reason->place == kernel.place ? "" : textOf(reason->place) + ": ");
}

void printReport(raw_ostream &out, llvm::ArrayRef<KernelReport> kernels) {
  if (kernels.empty()) {
    out << "No kernels. A template has none until it is launched or instantiated.\n";
    return;
  }
  printTable(out, kernels);
  for (const KernelReport &kernel : kernels)
    printKernel(out, kernel);
}

void printComparison(raw_ostream &out, llvm::ArrayRef<KernelReport> kernels,
                     const Comparison &comparison) {
  printBold(out << '\n', "Since the baseline\n");
  bool isSame = comparison.removed.empty();
  for (const KernelReport &kernel : kernels)
    if (!kernel.changes.empty()) {
      printWrapped(out, "  ",
                   formatv("{0} for {1}: {2}", clipped(shortName(kernel), 80), kernel.architecture,
                           llvm::join(kernel.changes, ", "))
                       .str(),
                   terminalWidth(), /*hanging=*/2);
      isSame = false;
    }
  for (const std::string &name : comparison.removed)
    out << "  " << clipped(name, 100) << ": removed\n";
  if (isSame)
    out << "  Nothing has changed.\n";
}

} // namespace warpcc
