#include "frontend/KernelSymbols.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace warpcc {

constexpr llvm::StringLiteral marker = "__device_stub__";

/// The marker is part of an identifier, which a mangled name precedes with its length.
static std::string withoutMarker(llvm::StringRef symbol) {
  auto [before, after] = symbol.split(marker);
  // The digits before the marker may include the end of an earlier identifier, so read the name
  // from its start.
  for (llvm::StringRef rest = before; !rest.empty();) {
    rest = rest.drop_until(llvm::isDigit);
    llvm::StringRef head = before.drop_back(rest.size());
    size_t length = 0;
    if (rest.consumeInteger(10, length))
      break;
    if (rest.empty())
      return (head + llvm::Twine(length - marker.size()) + after).str();
    rest = rest.substr(length);
  }
  return (before + after).str();
}

/// Until the launch loads the device code, a debugger moves a breakpoint in it to the next line that
/// has host code. So the stub keeps only its last line, which comes after the launch.
static void keepOnlyLastLine(llvm::Function &stub) {
  llvm::DISubprogram *old = stub.getSubprogram();
  if (!old)
    return;
  llvm::DIBuilder builder(*stub.getParent(), /*AllowUnresolved=*/false, old->getUnit());
  llvm::DISubprogram *bare = builder.createFunction(
      old->getFile(), old->getName(), "", old->getFile(), /*LineNo=*/0, old->getType(),
      /*ScopeLine=*/0, llvm::DINode::FlagArtificial, llvm::DISubprogram::SPFlagDefinition);
  builder.finalizeSubprogram(bare);
  stub.setSubprogram(bare);
  for (llvm::Instruction &instruction : llvm::instructions(stub)) {
    const llvm::DebugLoc &place = instruction.getDebugLoc();
    unsigned line = place && llvm::isa<llvm::ReturnInst>(instruction) ? place.getLine() : 0;
    instruction.dropDbgRecords();
    instruction.setDebugLoc(llvm::DILocation::get(stub.getContext(), line, 0, bare));
  }
}

void nameStubsAsKernels(llvm::Module &host) {
  for (llvm::Function &stub : host) {
    // A name that goes on after the stub's own belongs to something local to a kernel.
    if (!stub.getName().contains(marker) || stub.getName().starts_with("_ZZ"))
      continue;
    keepOnlyLastLine(stub);
    bool ownsComdat = stub.hasComdat() && stub.getComdat()->getName() == stub.getName();
    std::string name = withoutMarker(stub.getName());
    if (host.getNamedValue(name))
      continue;
    stub.setName(name);
    if (ownsComdat)
      stub.setComdat(host.getOrInsertComdat(name));
  }
}

} // namespace warpcc
