#include "support/StageTimes.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace warpcc {

static double milliseconds(std::chrono::duration<double, std::milli> span) { return span.count(); }

void StageTimes::printTable(llvm::raw_ostream &out) {
  llvm::sort(stages, [](const Stage &a, const Stage &b) { return a.begin < b.begin; });
  out << "start ms   time ms  stage\n";
  for (const Stage &stage : stages)
    out << llvm::formatv("{0,8:f1}  {1,8:f1}  {2,-24}  {3}\n", milliseconds(stage.begin - origin),
                         milliseconds(stage.end - stage.begin), stage.name, stage.subject);
  out << llvm::formatv("{0,18:f1}  total\n", milliseconds(Clock::now() - origin));
}

void StageTimes::printCsv(llvm::raw_ostream &out) {
  for (const Stage &stage : stages)
    out << llvm::formatv("\"{0}\",{1},{2:f3},ms\n",
                         llvm::join(llvm::split(stage.subject, '"'), "\"\""), stage.name,
                         milliseconds(stage.end - stage.begin));
}

} // namespace warpcc
