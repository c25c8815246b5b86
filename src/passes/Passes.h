// Our passes that need nothing but a function. Each has a file of its name, which opens with its
// argument, and returns whether it changed anything. PassRegistry.cpp gives them their names.
#pragma once

#include <llvm/IR/PassManager.h>

namespace warpcc {

using FunctionTransform = bool(llvm::Function &, llvm::FunctionAnalysisManager &);

FunctionTransform alignObjects;
FunctionTransform assumeGlobalPointers;
FunctionTransform bypassDivisions;
FunctionTransform contractMultiplyAdds;
FunctionTransform recognizePopcount;
FunctionTransform expandCopies;
FunctionTransform finalizeSpaces; // In InferSpaces.cpp.
FunctionTransform flattenSwitches;
FunctionTransform foldMath;
FunctionTransform inferSpaces;
FunctionTransform loadParametersFirst;
FunctionTransform lowerRestrict;
FunctionTransform mergeCounters;
FunctionTransform mergeLoopExits;
FunctionTransform rebaseAddresses;
FunctionTransform refineInlinePtx;
FunctionTransform shareAddresses;
FunctionTransform shareConstantArrays;
FunctionTransform sinkToUses;
FunctionTransform weakenRestrict; // In LowerRestrict.cpp.

} // namespace warpcc
