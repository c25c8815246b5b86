// A kernel takes the width of its filter as an argument, and its one launch passes 3. With the guard
// checking that, the parameter becomes the constant, and the loops that it bounds unroll completely.
#include "gpu/ConstantLoops.h"
#include "gpu/variants/RangeAnalysis.h"
#include "gpu/variants/Transforms.h"
#include "support/LaunchHints.h"

using namespace llvm;

namespace warpcc {

static bool substitute(VariantBuilder &variantBuilder) {
  bool changed = false;
  for (Argument &parameter : variantBuilder.function->args()) {
    int64_t value = 0;
    if (parameter.use_empty() || !parameter.hasAttribute(launchedWithAttribute) ||
        variantBuilder.function->getAttributes()
            .getParamAttr(parameter.getArgNo(), launchedWithAttribute)
            .getValueAsString()
            .getAsInteger(10, value))
      continue;
    std::optional<LaunchExpr> passed = RangeAnalysis(variantBuilder).uniform(&parameter);
    if (!passed)
      continue;
    // The guard reads every parameter as signed.
    value = SignExtend64(value, parameter.getType()->getIntegerBitWidth());
    constexpr StringLiteral failure = "an argument is not the constant that this source passes";
    variantBuilder.requireAtLeast(*passed, value, failure);
    variantBuilder.requireAtMost(*passed, value, failure);
    parameter.replaceAllUsesWith(ConstantInt::getSigned(parameter.getType(), value));
    changed = true;
  }
  return changed;
}

bool hasLaunchConstants(const Function &kernel) {
  return any_of(kernel.args(), [](const Argument &parameter) {
    return parameter.hasAttribute(launchedWithAttribute);
  });
}

bool specializeArguments(VariantBuilder &variantBuilder, const GpuOptions &options) {
  auto loopCount = [&] {
    return variantBuilder.analysis<LoopAnalysis>().getLoopsInPreorder().size();
  };
  size_t before = loopCount();
  if (!before ||
      !variantBuilder.transform(
          "fix-arguments", [&] { return substitute(variantBuilder); }, "sccp,simplifycfg"))
    return false;
  unrollConstantLoops(*variantBuilder.function, options, variantBuilder.passes);
  return loopCount() < before;
}

} // namespace warpcc
