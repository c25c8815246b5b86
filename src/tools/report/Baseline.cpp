#include "tools/report/Baseline.h"

#include "support/Error.h"
#include "tools/report/Wording.h"

#include <llvm/ADT/StringExtras.h>

#include <map>

using llvm::StringRef;

namespace warpcc {
namespace {

using Kernel = const KernelReport &;

struct Measure {
  StringRef name, unit;
  bool moreIsBetter, isWatchedByDefault;
  size_t (*of)(Kernel);
};

// More registers or shared memory cost nothing until occupancy falls.
constexpr Measure measures[] = {
    {"registers", "", false, false, [](Kernel k) -> size_t { return k.resources.registers; }},
    {"spills", " bytes", false, true, [](Kernel k) -> size_t { return k.resources.spillStores; }},
    {"stack", " bytes", false, true, [](Kernel k) -> size_t { return k.resources.stack; }},
    {"shared", " bytes", false, false, [](Kernel k) -> size_t { return k.resources.shared; }},
    {"constant", " bytes", false, false, [](Kernel k) -> size_t { return k.resources.constant; }},
    {"occupancy", "%", true, true, [](Kernel k) -> size_t { return k.usualOccupancy().percent; }},
    {"variants", "", true, true, [](Kernel k) { return k.variants.size(); }},
};

/// Lines move, so findings are counted by their kind.
constexpr StringRef findingsMeasure = "findings";

/// A checkout may move too, so the source only decides between kernels of one name.
const KernelReport *counterpart(Kernel kernel, llvm::ArrayRef<KernelReport> others) {
  const KernelReport *found = nullptr;
  for (Kernel other : others)
    if (other.name == kernel.name && other.architecture == kernel.architecture &&
        (!found || other.source == kernel.source))
      found = &other;
  return found;
}

} // namespace

llvm::Expected<std::set<std::string>> parseMeasures(StringRef list) {
  std::set<std::string> all = {findingsMeasure.str()}, chosen = all;
  for (const Measure &measure : measures) {
    all.insert(measure.name.str());
    if (measure.isWatchedByDefault)
      chosen.insert(measure.name.str());
  }
  if (list.empty())
    return chosen;
  chosen.clear();
  for (StringRef name : llvm::split(list, ','))
    if (!all.contains(*chosen.insert(name.str()).first))
      return userError("unknown measure '{0}'; choose from {1}", name, llvm::join(all, ", "));
  return chosen;
}

Comparison compare(std::vector<KernelReport> &kernels, llvm::ArrayRef<KernelReport> baseline,
                   const std::set<std::string> &watched) {
  Comparison result;
  for (Kernel old : baseline)
    if (!counterpart(old, kernels))
      result.removed.push_back(shortName(old) + " for " + old.architecture);

  for (KernelReport &kernel : kernels) {
    const KernelReport *old = counterpart(kernel, baseline);
    if (!old) {
      kernel.changes.emplace_back("new kernel");
      continue;
    }
    auto note = [&](const Measure &measure, const llvm::Twine &label, size_t before, size_t after) {
      if (before == after)
        return;
      kernel.changes.push_back(
          llvm::formatv("{0} from {1} to {2}{3}", label, before, after, measure.unit));
      if ((after > before) != measure.moreIsBetter && watched.contains(measure.name.str()))
        result.regressions.push_back(shortName(kernel) + ": " + kernel.changes.back());
    };
    for (const Measure &measure : measures)
      note(measure, measure.name, measure.of(*old), measure.of(kernel));
    std::map<std::string, std::pair<size_t, size_t>> counts;
    for (const Finding &finding : old->findings)
      ++counts[finding.kind].first;
    for (const Finding &finding : kernel.findings)
      ++counts[finding.kind].second;
    for (const auto &[kind, count] : counts)
      note({findingsMeasure}, kind + " findings", count.first, count.second);
  }
  return result;
}

} // namespace warpcc
