// `__restrict__` says how one thread's pointers relate, and nothing about other threads:
//
//   p[i] = 1; __syncthreads(); if (other) p[j] = 2; __syncthreads(); x = p[i];   // may be 2
//
// Clang turns it into `noalias`, which would make x 1. So before any pass can use it, kernels and
// functions that synchronise lose the attribute. Once a kernel's pointers can be traced, it is
// restated as alias scopes (see AliasScopes.h). What a kernel only reads through such a pointer is
// read-only, unless the kernel listens for signals.
#include "passes/AliasScopes.h"
#include "passes/Effects.h"
#include "passes/Kernels.h"
#include "passes/Passes.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace warpcc {

namespace {

struct Footprint {
  SmallVector<LoadInst *> loads;
  bool isWritten = false;
  /// It reaches something other than an access or a comparison, so other pointers may come of it.
  bool escapes = false;
};

} // namespace

static Footprint footprintOf(Argument &argument) {
  Footprint footprint;
  SmallSetVector<Value *, 16> derived;
  derived.insert(&argument);
  for (size_t next = 0; next < derived.size(); ++next)
    for (Use &use : derived[next]->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(user))
        derived.insert(user);
      else if (auto *load = dyn_cast<LoadInst>(user))
        footprint.loads.push_back(load);
      else if (addressOperand(*user) == &use)
        footprint.isWritten = true;
      else if (!isa<ICmpInst>(user) && !user->isDroppable())
        footprint.escapes = true;
    }
  return footprint;
}

static void restateAsScopes(Function &kernel, ArrayRef<Argument *> restricted, Effects effects) {
  SmallVector<const Value *> tracked;
  for (Argument *argument : restricted) {
    Footprint footprint = footprintOf(*argument);
    if (footprint.escapes)
      continue;
    tracked.push_back(argument);
    if (footprint.isWritten || includesAny(effects, Effects::InterThreadCommunication))
      continue;
    for (LoadInst *load : footprint.loads)
      if (getBaseObjects(load->getPointerOperand()).size() == 1)
        markReadOnly(*load);
  }

  SmallVector<RegionAccess> accesses;
  for (Instruction &instruction : instructions(kernel)) {
    Use *address = addressOperand(instruction);
    if (!address || includesAny(computeEffects(instruction), Effects::InterThreadCommunication))
      continue;
    auto roots = getBaseObjects(*address);
    auto region = find_if(tracked, [&](const Value *root) { return is_contained(roots, root); });
    if (region == tracked.end())
      accesses.push_back({&instruction, std::nullopt});
    else if (roots.size() == 1)
      accesses.push_back({&instruction, region - tracked.begin()});
  }
  addAliasScopes(accesses);
}

constexpr StringLiteral restrictAttribute = "warpcc-restrict";

bool weakenRestrict(Function &function, FunctionAnalysisManager &) {
  auto isRestricted = [](Argument &argument) {
    return argument.hasNoAliasAttr() && !argument.hasStructRetAttr();
  };
  if (none_of(function.args(), isRestricted) ||
      !(isKernel(function) ||
        includesAny(computeEffects(function), Effects::Barrier | Effects::WarpCollective |
                                                  Effects::InterThreadCommunication)))
    return false;
  for (Argument &argument : make_filter_range(function.args(), isRestricted)) {
    argument.removeAttr(Attribute::NoAlias);
    if (isKernel(function))
      argument.addAttr(Attribute::get(function.getContext(), restrictAttribute));
  }
  return true;
}

bool lowerRestrict(Function &kernel, FunctionAnalysisManager &) {
  SmallVector<Argument *> restricted;
  for (Argument &argument : kernel.args())
    if (argument.hasAttribute(restrictAttribute))
      restricted.push_back(&argument);
  if (!restricted.empty())
    restateAsScopes(kernel, restricted, computeEffects(kernel));
  return !restricted.empty();
}

} // namespace warpcc
