// What a SIMD group cannot do as separate threads would.
#include "cpu/vector/Divergence.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warpcc::cpu::vector {

/// A block's SIMD groups keep theirs on one stack.
constexpr uint64_t maxLocalBytes = 1024 * 1024;

/// These concern only the calling thread, so that lanes can take turns.
static bool servesOneThread(StringRef name) {
  return name.consume_front("__warpcc_") &&
         is_contained({"vprintf", "report_assertion", "fail_assertion", "trap", "malloc", "free",
                       "__cuda_syscall_aligned_malloc", "rounded", "find_nth_set", "nanoseconds",
                       "texture_fetch", "surface_load", "surface_store", "image_query"},
                      name);
}

static bool isScalar(Type *type) { return type->isIntOrPtrTy() || type->isFloatingPointTy(); }

static bool fitsLanes(const Instruction &instruction) {
  Type *type = instruction.getType();
  if (type->isVoidTy() || isScalar(type))
    return true;
  if (isa<PHINode>(instruction))
    return false;
  if (auto *vector = dyn_cast<FixedVectorType>(type))
    return isPowerOf2_32(vector->getNumElements()) && vector->getScalarSizeInBits() >= 8 &&
           isPowerOf2_32(vector->getScalarSizeInBits());
  return type->isStructTy() && all_of(type->subtypes(), isScalar) &&
         all_of(instruction.users(), IsaPred<ExtractValueInst>);
}

static std::optional<std::string> obstacleInCall(const CallInst &call) {
  bool isBarrier = asCallOf(call, PRIMITIVE(barrier));
  if ((isBarrier || asCallOf(call, PRIMITIVE(warp))) && !isa<ConstantInt>(call.getArgOperand(0)))
    return "chooses between kinds of synchronisation";
  if (isBarrier) {
    if (operationOf<BarrierOp>(call) == BarrierOp::Arrive ||
        !match(call.getArgOperand(1), m_Zero()) || !match(call.getArgOperand(2), m_Zero()))
      return "uses a named barrier";
  } else if (StringRef name = call.getCalledOperand()->getName();
             !isa<IntrinsicInst>(call) && !isCollective(call) && !servesOneThread(name)) {
    if (name.consume_front("__warpcc_"))
      return ("uses an operation that has no vector form: " + name).str();
    name.consume_back(deviceSuffix);
    return "calls '" + demangle(name) + "', which is in another object";
  }
  return std::nullopt;
}

std::optional<Obstacle> findVectorizationBlocker(const SimdGroup &simdGroup,
                                                 const Divergence &divergence) {
  if (simdGroup.localBytes > maxLocalBytes)
    return Obstacle{"has very large local variables"};
  for (const Instruction &instruction : instructions(*simdGroup.function)) {
    if (isa<AllocaInst>(instruction))
      return Obstacle{"allocates on the stack", &instruction};
    if (instruction.isTerminator() && !isa<BranchInst, ReturnInst, UnreachableInst>(instruction))
      return Obstacle{"jumps through a pointer", &instruction};
    if (divergence.isVarying(&instruction) && !fitsLanes(instruction))
      return Obstacle{"computes a value that has no vector form", &instruction};
    if (const auto *call = dyn_cast<CallInst>(&instruction))
      if (std::optional<std::string> reason = obstacleInCall(*call))
        return Obstacle{*reason, call};
  }
  // Lanes that part move to other stacks, and leave their variables where they are.
  for (const Instruction &instruction : instructions(*simdGroup.function))
    if (contextOffset(&instruction) == CONTEXT(thread.stackBottom).offset && mayWait(divergence))
      return Obstacle{"may wait for another thread, and uses the local address space",
                      &instruction};
  return std::nullopt;
}

} // namespace warpcc::cpu::vector
