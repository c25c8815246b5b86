#include "passes/AliasScopes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace warpcc {

SmallVector<const Value *, 2> getBaseObjects(const Value *pointer) {
  SmallVector<const Value *, 2> roots;
  getUnderlyingObjects(pointer, roots, nullptr, /*MaxLookup=*/0);
  return roots;
}

void addAliasScopes(ArrayRef<RegionAccess> accesses) {
  if (accesses.empty())
    return;
  LLVMContext &context = accesses.front().instruction->getContext();
  MDBuilder metadata(context);
  MDNode *domain = metadata.createAnonymousAliasScopeDomain();
  MapVector<unsigned, Metadata *> scopes;
  for (const RegionAccess &access : accesses)
    if (access.region && !scopes.contains(*access.region))
      scopes[*access.region] = metadata.createAnonymousAliasScope(domain);

  for (const RegionAccess &access : accesses) {
    SmallVector<Metadata *> own, others;
    for (auto [region, scope] : scopes)
      (access.region == region ? own : others).push_back(scope);
    auto append = [&](unsigned kind, ArrayRef<Metadata *> list) {
      if (!list.empty())
        access.instruction->setMetadata(
            kind,
            MDNode::concatenate(access.instruction->getMetadata(kind), MDNode::get(context, list)));
    };
    append(LLVMContext::MD_alias_scope, own);
    append(LLVMContext::MD_noalias, others);
  }
}

void markReadOnly(LoadInst &load) {
  load.setMetadata(LLVMContext::MD_invariant_load, MDNode::get(load.getContext(), {}));
}

} // namespace warpcc
