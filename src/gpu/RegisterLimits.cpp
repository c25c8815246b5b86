// A block of 1,024 threads fits only if each has at most 64 registers. Our code for a kernel can take
// 71 where nvcc's takes 56, and nvcc's count is not known. So a kernel with more than 64 gets:
//
// - a limit, if the source's own launches need one;
// - a limit, if the kernel may be launched without the guard and the limit causes next to no spills;
// - fallbacks, which are copies with lower limits. The guard launches one only where the kernel would
//   not fit, so a kernel that never sees a large block runs unchanged.
//
// The blocks of a cooperative launch must all be resident, which 32 registers never prevent.
#include "gpu/RegisterLimits.h"

#include "support/LaunchHints.h"

#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace warpcc {

constexpr unsigned maxBlockThreads = 1024;
constexpr unsigned largeBlockLimit = launch::computeRegisterLimit(maxBlockThreads);

static std::string getFallbackSymbol(StringRef kernel, unsigned registerLimit) {
  return formatv("{0}$fallback{1}", kernel, registerLimit);
}

/// `text` under the name `symbol`. The names of its parameters and labels are local to it.
static std::string formatEntry(StringRef text, StringRef symbol, unsigned registerLimit) {
  auto [linkage, declaration] = text.split(".entry ");
  auto [signature, body] = declaration.substr(declaration.find('(')).split("\n{");
  return formatv("{0}.entry {1}{2}\n.maxnreg {3}\n{{{4}", linkage, symbol, signature, registerLimit,
                 body);
}

RegisterLimits::RegisterLimits(const Module &module, StringRef ptx,
                               const StringMap<bool> &sourceKernels, Settings settings)
    : ptx(ptx), settings(settings) {
  constexpr StringLiteral keyword = ".entry ", functionEnd = "// -- End function\n}";
  for (size_t position = 0; (position = ptx.find(keyword, position)) != StringRef::npos;) {
    size_t start = ptx.rfind('\n', position) + 1;
    position += keyword.size();
    StringRef symbol = ptx.slice(position, ptx.find('(', position));
    auto entry = sourceKernels.find(symbol);
    const Function *function = module.getFunction(symbol);
    // A prototype ends before any body begins.
    size_t end = ptx.find(functionEnd, position);
    if (entry == sourceKernels.end() || !function || end == StringRef::npos ||
        ptx.find(';', position) < ptx.find("\n{", position))
      continue;
    Kernel kernel = {symbol.str(), ptx.slice(start, end + functionEnd.size())};
    // With the first two, nvcc's code has the same limit. And nvlink rejects a limit that a callee
    // exceeds.
    if (function->hasFnAttribute("nvvm.maxnreg") || function->hasFnAttribute("nvvm.minctasm") ||
        (settings.isRelocatable && kernel.text.contains("\tcall")))
      continue;
    kernel.blockThreads = function->getFnAttributeAsParsedInteger(blockThreadsAttribute);
    kernel.mayBypassGuard =
        entry->second || !settings.hasGuard ||
        function->hasAddressTaken(nullptr, false, true, /*IgnoreLLVMUsed=*/true);
    kernel.hasLaunchBounds =
        function->hasFnAttribute("nvvm.maxntid") || function->hasFnAttribute("nvvm.reqntid");
    // Cooperative groups find the grid's barrier through this register.
    kernel.synchronizesGrid = kernel.text.contains("%envreg");
    kernels.push_back(kernel);
  }
}

SmallVector<unsigned, 2> RegisterLimits::getFallbackLimits(const Kernel &kernel) const {
  unsigned registerCount =
      kernel.registerLimit ? kernel.registerLimit : kernel.resources.registerCount;
  SmallVector<unsigned, 2> limits;
  for (unsigned limit : launch::fallbackRegisterLimits) {
    bool isUseful = limit < largeBlockLimit ? kernel.synchronizesGrid : !kernel.hasLaunchBounds;
    if (settings.hasGuard && isUseful &&
        (registerCount > limit || (kernel.hasJitFallback && limit == largeBlockLimit)))
      limits.push_back(limit);
  }
  return limits;
}

bool RegisterLimits::addLimits(const StringMap<KernelResources> &resources) {
  bool changed = false;
  for (Kernel &kernel : kernels) {
    kernel.resources = resources.lookup(kernel.symbol);
    unsigned registerCount = kernel.hasLaunchBounds ? 0 : kernel.resources.registerCount;
    unsigned threadCount = kernel.blockThreads;
    if (settings.toleratesSpills && !threadCount)
      threadCount = maxBlockThreads;
    if (threadCount && threadCount <= maxBlockThreads &&
        registerCount > launch::computeRegisterLimit(threadCount)) {
      kernel.registerLimit = launch::computeRegisterLimit(threadCount);
      kernel.isLimitRequired = true;
    } else if (kernel.mayBypassGuard && !threadCount) {
      // Further above a limit, the kernel is certain to spill.
      for (unsigned limit : {largeBlockLimit, 2 * largeBlockLimit})
        if (registerCount > limit && registerCount <= limit + limit / 2)
          kernel.registerLimit = limit;
    }
    changed |= kernel.registerLimit || !getFallbackLimits(kernel).empty();
  }
  return changed;
}

bool RegisterLimits::removeSpillingLimits(const StringMap<KernelResources> &resources) {
  constexpr unsigned toleratedSpillBytes = 32;
  bool changed = false;
  for (Kernel &kernel : kernels)
    if (kernel.registerLimit && !kernel.isLimitRequired &&
        resources.lookup(kernel.symbol).stackBytes >
            kernel.resources.stackBytes + toleratedSpillBytes) {
      kernel.registerLimit = 0;
      changed = true;
    }
  return changed;
}

bool RegisterLimits::addJitFallbacks() {
  constexpr unsigned minRegisterCount = 48, minLineCount = 200;
  bool changed = false;
  for (Kernel &kernel : kernels) {
    size_t fallbackCount = getFallbackLimits(kernel).size();
    kernel.hasJitFallback =
        kernel.registerLimit != largeBlockLimit &&
        (kernel.resources.registerCount ? kernel.resources.registerCount > minRegisterCount
                                        : kernel.text.count('\n') > minLineCount);
    changed |= getFallbackLimits(kernel).size() > fallbackCount;
  }
  return changed;
}

void RegisterLimits::removeLimits() { kernels.clear(); }

std::string RegisterLimits::getPtx() const {
  std::string result;
  const char *copied = ptx.begin();
  for (const Kernel &kernel : kernels) {
    result.append(copied, kernel.text.begin());
    result += kernel.registerLimit ? formatEntry(kernel.text, kernel.symbol, kernel.registerLimit)
                                   : kernel.text.str();
    for (unsigned limit : getFallbackLimits(kernel))
      result += "\n" + formatEntry(kernel.text, getFallbackSymbol(kernel.symbol, limit), limit);
    copied = kernel.text.end();
  }
  return result.append(copied, ptx.end());
}

void RegisterLimits::recordFallbacks(VariantTable &table) const {
  for (const Kernel &kernel : kernels)
    for (unsigned limit : getFallbackLimits(kernel))
      table.addFallback(kernel.symbol, getFallbackSymbol(kernel.symbol, limit), limit);
}

} // namespace warpcc
