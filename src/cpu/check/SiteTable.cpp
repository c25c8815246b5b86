#include "cpu/check/SiteTable.h"

#include "cpu/Lowering.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace warpcc::cpu {

Constant *SiteTable::string(StringRef text) {
  Constant *&known = strings[text];
  if (!known)
    known = addString(module, text);
  return known;
}

Constant *SiteTable::frame(const DILocation *location) {
  IRBuilder<> ir(module.getContext());
  if (!location)
    return ConstantPointerNull::get(ir.getPtrTy());
  if (Constant *known = frames.lookup(location))
    return known;
  Constant *record = ConstantStruct::getAnon(
      {string(location->getScope()->getSubprogram()->getName()), string(fullPath(*location)),
       frame(location->getInlinedAt()), ir.getInt32(location->getLine())});
  return frames[location] = addConstant(module, record);
}

Constant *SiteTable::add(const Instruction &instruction, const SiteFacts &facts) {
  IRBuilder<> ir(module.getContext());
  Constant *null = ConstantPointerNull::get(ir.getPtrTy());
  constexpr size_t ownBytes = sizeof(check::Site) - offsetof(check::Site, stampBits);
  Constant *record = ConstantStruct::getAnon(
      {frame(instruction.getDebugLoc()), facts.object.empty() ? null : string(facts.object),
       ir.getInt64(facts.objectBytes), ir.getInt32(facts.flags), ir.getInt32(facts.alignment),
       Constant::getNullValue(ArrayType::get(ir.getInt64Ty(), ownBytes / sizeof(uint64_t)))});
  return new GlobalVariable(module, record->getType(), false, GlobalValue::PrivateLinkage, record,
                            "check.site");
}

bool writesThrough(const Use &pointer) {
  const auto *instruction = cast<Instruction>(pointer.getUser());
  if (const auto *fill = dyn_cast<MemIntrinsic>(instruction))
    return &pointer == &fill->getRawDestUse();
  return !isa<LoadInst>(instruction) && instruction->mayWriteToMemory();
}

bool hasBlockScope(const Instruction &instruction) {
  const std::optional<SyncScope::ID> scope = getAtomicSyncScopeID(&instruction);
  return scope && (*scope == SyncScope::SingleThread ||
                   *scope == instruction.getContext().getOrInsertSyncScopeID("block"));
}

bool releases(const Instruction &instruction) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return isReleaseOrStronger(store->getOrdering());
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return isReleaseOrStronger(update->getOrdering());
  const auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction);
  return swap && isReleaseOrStronger(swap->getSuccessOrdering());
}

} // namespace warpcc::cpu
