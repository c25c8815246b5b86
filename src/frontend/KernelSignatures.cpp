#include "frontend/KernelSignatures.h"

#include <clang/AST/GlobalDecl.h>
#include <clang/AST/Mangle.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>

#include <map>

using namespace clang;

namespace warpcc {

static std::string formatLocation(const SourceManager &sources, SourceLocation location) {
  PresumedLoc presumed = sources.getPresumedLoc(location);
  return presumed.isValid() ? llvm::formatv("{0}:{1}:{2}", presumed.getFilename(),
                                            presumed.getLine(), presumed.getColumn())
                            : std::string();
}

static UnsignedOrNone numberLambdaByLocation(ASTContext &context, const NamedDecl *declaration) {
  const auto *closure = dyn_cast<CXXRecordDecl>(declaration);
  if (!closure || !closure->isLambda())
    return std::nullopt;
  const SourceManager &sources = context.getSourceManager();
  SourceLocation location = closure->getLocation();
  std::string key = formatLocation(sources, sources.getExpansionLoc(location)) +
                    formatLocation(sources, sources.getSpellingLoc(location));
  return unsigned(llvm::xxh3_64bits(key) % INT32_MAX) + 1;
}

/// The device's symbol for the kernel, if `use` registers a stub.
static llvm::StringRef findRegisteredSymbol(const llvm::Use &use) {
  const auto *call = dyn_cast<llvm::CallBase>(use.getUser());
  llvm::StringRef symbol;
  if (call && call->getCalledOperand()->getName() == "__cudaRegisterFunction")
    llvm::getConstantStringInfo(call->getArgOperand(2), symbol);
  return symbol;
}

static bool mayEscape(const llvm::Function &stub) {
  bool isUsed = false;
  for (const llvm::Use &use : stub.uses()) {
    const auto *call = dyn_cast<llvm::CallBase>(use.getUser());
    if (!call || !(call->isCallee(&use) || call->getCalledOperand()->getName().contains("cuda")))
      return true;
    isUsed |= findRegisteredSymbol(use).empty();
  }
  return !isUsed;
}

std::vector<KernelSignature> collectKernelSignatures(ASTContext &context,
                                                     CodeGenerator &generator) {
  std::unique_ptr<MangleContext> mangler(
      ItaniumMangleContext::create(context, context.getDiagnostics(), numberLambdaByLocation));
  std::vector<KernelSignature> signatures;
  for (const llvm::Function &function : *generator.GetModule()) {
    const auto *kernel =
        dyn_cast_or_null<FunctionDecl>(generator.GetDeclForMangledName(function.getName()));
    if (!kernel || !kernel->hasAttr<CUDAGlobalAttr>() || function.isDeclaration())
      continue;
    KernelSignature &signature = signatures.emplace_back(function.getName().str());
    for (const llvm::Use &use : function.uses())
      if (llvm::StringRef symbol = findRegisteredSymbol(use); !symbol.empty())
        signature.symbol = symbol;
    if (signature.symbol.starts_with("_Z") && signature.symbol.contains("Ul")) {
      llvm::raw_string_ostream out(signature.lambdaIdentity);
      mangler->mangleName(GlobalDecl(kernel, KernelReferenceKind::Kernel), out);
    }
    signature.location = formatLocation(context.getSourceManager(), kernel->getLocation());
    for (const ParmVarDecl *parameter : kernel->parameters())
      signature.parameterSizes.push_back(
          context.getTypeSizeInChars(parameter->getType()).getQuantity());
    signature.mayEscape = mayEscape(function);
  }
  // One location yields several lambdas in a pack expansion. Their numbers keep their order.
  llvm::sort(signatures, [](const KernelSignature &a, const KernelSignature &b) {
    return llvm::StringRef(a.symbol).compare_numeric(b.symbol) < 0;
  });
  return signatures;
}

void adoptHostSymbols(llvm::Module &device, llvm::MutableArrayRef<KernelSignature> deviceKernels,
                      llvm::ArrayRef<KernelSignature> hostKernels) {
  std::multimap<llvm::StringRef, llvm::StringRef> hostSymbols;
  for (const KernelSignature &kernel : hostKernels)
    if (!kernel.lambdaIdentity.empty())
      hostSymbols.emplace(kernel.lambdaIdentity, kernel.symbol);
  llvm::SmallVector<std::pair<llvm::Function *, llvm::StringRef>> renames;
  for (KernelSignature &kernel : deviceKernels) {
    auto entry = hostSymbols.lower_bound(kernel.lambdaIdentity);
    if (entry == hostSymbols.end() || entry->first != kernel.lambdaIdentity)
      continue;
    if (entry->second != kernel.symbol)
      renames.emplace_back(device.getFunction(kernel.symbol), entry->second);
    kernel.symbol = entry->second;
    hostSymbols.erase(entry);
  }
  for (llvm::Function *kernel : make_first_range(renames))
    kernel->setName("");
  for (auto [kernel, symbol] : renames) {
    if (llvm::Function *deviceOnly = device.getFunction(symbol))
      deviceOnly->setName(symbol + "$device");
    kernel->setName(symbol);
    if (kernel->hasComdat())
      kernel->setComdat(device.getOrInsertComdat(symbol));
  }
}

std::vector<std::string> findLayoutMismatches(llvm::ArrayRef<KernelSignature> deviceKernels,
                                              llvm::ArrayRef<KernelSignature> hostKernels) {
  llvm::StringMap<const KernelSignature *> deviceKernelsBySymbol;
  for (const KernelSignature &kernel : deviceKernels)
    deviceKernelsBySymbol[kernel.symbol] = &kernel;
  std::vector<std::string> messages;
  for (const KernelSignature &host : hostKernels)
    if (const KernelSignature *device = deviceKernelsBySymbol.lookup(host.symbol);
        device && device->parameterSizes.size() == host.parameterSizes.size())
      for (const auto &[index, hostSize, deviceSize] :
           enumerate(host.parameterSizes, device->parameterSizes))
        if (hostSize != deviceSize)
          messages.push_back(llvm::formatv(
              "{0}: parameter {1} of '{2}' has {3} bytes on the host and {4} on the device; its "
              "type must not depend on __CUDA_ARCH__",
              host.location, index + 1, llvm::demangle(host.symbol), hostSize, deviceSize));
  return messages;
}

} // namespace warpcc
