#include "tools/report/Wording.h"

#include <llvm/Support/FormatVariadic.h>

using llvm::formatv;

namespace warpcc {

std::string shortName(const KernelReport &kernel) {
  llvm::StringRef name = kernel.name;
  name.consume_front("void ");
  for (int depth = 0; name.ends_with(")") || (depth > 0 && !name.empty());) {
    depth += (name.back() == ')') - (name.back() == '(');
    name = name.drop_back();
    if (depth == 0)
      break;
  }
  return name.str();
}

std::string bareName(const KernelReport &kernel) {
  std::string name = shortName(kernel);
  name = name.substr(0, name.find('<'));
  return name.substr(name.rfind(':') + 1);
}

std::string tableName(const KernelReport &kernel) {
  constexpr size_t widest = 48;
  std::string name = shortName(kernel);
  return name.size() <= widest ? name : bareName(kernel) + (name.ends_with('>') ? "<...>" : "");
}

std::string describe(const Resources &resources) {
  std::string text = formatv("{0} registers", resources.registers);
  for (auto [bytes, what] : {std::pair(resources.spillStores, "spilled"),
                             {resources.stack, "of stack"},
                             {resources.shared, "shared"}})
    if (bytes > 0)
      text += formatv(", {0} bytes {1}", bytes, what);
  return text;
}

std::string headline(const KernelReport &kernel) {
  const Occupancy &usual = kernel.usualOccupancy();
  return formatv("{0}, {1}% occupancy at {2} threads on {3}", describe(kernel.resources),
                 usual.percent, usual.threads, kernel.architecture);
}

std::string describe(const Occupancy &point) {
  if (point.blocks == 0)
    return formatv("{0} threads: cannot launch, because of {1}", point.threads, point.limit);
  return formatv("{0} threads: {1}%{2}", point.threads, point.percent,
                 point.percent == 100 ? "" : ", limited by " + point.limit);
}

std::string describeLaunch(const KernelReport &kernel) {
  if (!kernel.launch)
    return "";
  auto [block, sharedBytes] = *kernel.launch;
  std::string text = formatv("blocks of {0}", block[0]);
  if (block[1] > 1 || block[2] > 1)
    text += formatv("×{0}", block[1]);
  if (block[2] > 1)
    text += formatv("×{0}", block[2]);
  text += kernel.launch->threads() == 1 ? " thread" : " threads";
  if (!sharedBytes)
    return text + ", with dynamic shared memory that is not counted here";
  return *sharedBytes
             ? formatv("{0}, with {1} bytes of dynamic shared memory", text, *sharedBytes).str()
             : text;
}

bool isWorthShowing(const KernelReport &kernel, const Occupancy &point) {
  return llvm::isPowerOf2_32(point.threads) || &point == &kernel.usualOccupancy();
}

} // namespace warpcc
