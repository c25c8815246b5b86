// The ranges that the guard computes hold every value, for all pairs of eight-bit arguments.
#include "gpu/Machine.h"
#include "gpu/variants/RangeAnalysis.h"
#include "gpu/variants/Table.h"
#include "runtime/launch/Evaluator.h"
#include "support/Llvm.h"

#include <gtest/gtest.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/SourceMgr.h>

namespace warpcc {
namespace {

using llvm::APInt;
using llvm::CmpInst;
using llvm::ICmpInst;

/// The range of `%value` in the block `use`, in a kernel with the parameters `%a`, `%b` and `%c`.
class GuardRange {
public:
  explicit GuardRange(const std::string &body) {
    initializeLlvm();
    llvm::LLVMContext context;
    llvm::SMDiagnostic diagnostic;
    std::unique_ptr module = llvm::parseAssemblyString(
        "define ptx_kernel void @kernel(i8 %a, i8 %b, i8 %c, i1 %flag) {\n" + body + "}",
        diagnostic, context);
    if (!module)
      llvm::reportFatalInternalError(diagnostic.getMessage());
    llvm::Function &kernel = *module->getFunction("kernel");
    std::unique_ptr machine = createGpuMachine({.architecture = {90}, .ptxVersion = 80});
    PassRunner passes(*machine, {});
    LaunchExprPool exprPool;
    VariantBuilder variantBuilder(kernel, exprPool, passes);
    llvm::ValueSymbolTable &names = *variantBuilder.function->getValueSymbolTable();
    LaunchExpr bounds = RangeAnalysis(variantBuilder)
                            .of(names.lookup("value"), cast<llvm::BasicBlock>(names.lookup("use")))
                            .bounds;
    VariantTable table;
    table.add(kernel, exprPool,
              {{"", &kernel, {}, {}, variantBuilder.grid, variantBuilder.block, {bounds}}});
    bytes = table.bytes();
  }

  /// For a launch of one block of three by two threads.
  launch::Interval evaluate(int8_t a, int8_t b, int8_t c = 0) {
    const auto &record = *reinterpret_cast<const launch::KernelRecord *>(bytes.data());
    void *arguments[] = {&a, &b, &c};
    const launch::Launch launch = {{1, 1, 1}, {3, 2, 1}, arguments};
    return launch::Evaluator(record, launch, memo)[record.arguments()[0]];
  }

private:
  std::string bytes;
  launch::EvaluationCache memo = {};
};

/// `%left` is `%a` plus threadIdx.x, and `%right` is `%b` plus threadIdx.y.
constexpr const char *operandDefinitions = R"(
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %x8 = trunc i32 %x to i8
  %y8 = trunc i32 %y to i8
  %left = add i8 %a, %x8
  %right = add i8 %b, %y8
)";

APInt createByte(int value) { return APInt(8, uint8_t(value)); }

using Operation = std::function<std::optional<APInt>(const APInt &left, const APInt &right)>;

void expectResultsInRange(const std::string &body, const Operation &compute) {
  GuardRange range(operandDefinitions + body);
  for (int a = INT8_MIN; a <= INT8_MAX; ++a)
    for (int b = INT8_MIN; b <= INT8_MAX; ++b) {
      auto [low, high] = range.evaluate(a, b);
      for (int thread = 0; thread < 6; ++thread)
        if (auto value = compute(createByte(a + thread % 3), createByte(b + thread / 3));
            value && (value->slt(low) || value->sgt(high)))
          FAIL() << body << "gives " << value->getSExtValue() << " for a = " << a << ", b = " << b;
    }
}

TEST(RangeAnalysis, OperationsStayInRange) {
  using Result = std::optional<APInt>;
  auto canDivide = [](auto &a, auto &b) {
    return b != 0 && !(a.isMinSignedValue() && b.isAllOnes());
  };
  const std::pair<const char *, Operation> operations[] = {
      {"add i8 %left, %right", std::plus<>()},
      {"sub i8 %left, %right", std::minus<>()},
      {"mul i8 %left, %right", std::multiplies<>()},
      {"sdiv i8 %left, %right",
       [&](auto &a, auto &b) { return canDivide(a, b) ? a.sdiv(b) : Result(); }},
      {"srem i8 %left, %right",
       [&](auto &a, auto &b) { return canDivide(a, b) ? a.srem(b) : Result(); }},
      {"udiv i8 %left, %right", [](auto &a, auto &b) { return b != 0 ? a.udiv(b) : Result(); }},
      {"urem i8 %left, %right", [](auto &a, auto &b) { return b != 0 ? a.urem(b) : Result(); }},
      {"or disjoint i8 %left, %right",
       [](auto &a, auto &b) { return a.intersects(b) ? Result() : a | b; }},
      {"shl i8 %left, 3", [](auto &a, auto &) { return a.shl(3); }},
      {"shl i8 %left, 7", [](auto &a, auto &) { return a.shl(7); }},
      {"lshr i8 %left, 2", [](auto &a, auto &) { return a.lshr(2); }},
      {"ashr i8 %left, 2", [](auto &a, auto &) { return a.ashr(2); }},
      {"and i8 %left, 28", [](auto &a, auto &) { return a & 28; }},
      {"xor i8 %left, -1", [](auto &a, auto &) { return ~a; }},
      {"zext i8 %left to i16", [](auto &a, auto &) { return a.zext(16); }},
      {"call i8 @llvm.smin.i8(i8 %left, i8 %right)", llvm::APIntOps::smin},
      {"call i8 @llvm.smax.i8(i8 %left, i8 %right)", llvm::APIntOps::smax},
      {"call i8 @llvm.umin.i8(i8 %left, i8 %right)", llvm::APIntOps::umin},
      {"call i8 @llvm.umax.i8(i8 %left, i8 %right)", llvm::APIntOps::umax}};
  for (const auto &[text, compute] : operations)
    expectResultsInRange(llvm::formatv("%value = {0}\n br label %use\n use: ret void\n", text),
                         compute);
}

TEST(RangeAnalysis, BranchesNarrowNoFurtherThanTheirConditions) {
  for (CmpInst::Predicate predicate : CmpInst::ICmpPredicates())
    expectResultsInRange(llvm::formatv(R"(%value = mul i8 %left, 3
                                          %test = icmp {0} i8 %value, %right
                                          br i1 %test, label %use, label %end
                                          use: br label %end
                                          end: ret void
                                       )",
                                       CmpInst::getPredicateName(predicate)),
                         [&](const APInt &left, const APInt &right) {
                           return ICmpInst::compare(left * 3, right, predicate)
                                      ? std::optional(left * 3)
                                      : std::nullopt;
                         });
}

struct LoopForm {
  CmpInst::Predicate predicate;
  /// A step of 0 stands for the argument `%c`.
  int step;
  bool isNoWrap, testsNextValue, hasSecondTest;

  std::string format() const {
    return llvm::formatv(R"(entry: br label %use
                            use: %value = phi i8 [%a, %entry], [%next, %use]
                            %next = add {0} i8 %value, {1}
                            %test = icmp {2} i8 {3}, %b
                            %both = and i1 %test, %flag
                            br i1 {4}, label %use, label %end
                            end: ret void
                         )",
                         isNoWrap ? "nsw" : "", step ? std::to_string(step) : "%c",
                         CmpInst::getPredicateName(predicate), testsNextValue ? "%next" : "%value",
                         hasSecondTest ? "%both" : "%test");
  }

  /// The hull of the counter's values, or nothing if the loop has undefined behavior.
  std::optional<launch::Interval> simulate(int start, const std::array<bool, 256> &passes,
                                           int stride) const {
    launch::Interval hull = {start, start};
    for (int value = start, count = 0; count < 256; ++count) {
      hull = {std::min<int64_t>(hull.low, value), std::max<int64_t>(hull.high, value)};
      int next = llvm::SignExtend32<8>(value + stride);
      bool overflows = isNoWrap && next != value + stride;
      if (!(overflows && testsNextValue) && !passes[uint8_t(testsNextValue ? next : value)])
        break;
      // A second test may have ended the loop before the overflow.
      if (overflows)
        return hasSecondTest ? std::optional(hull) : std::nullopt;
      value = next;
    }
    return hull;
  }
};

void expectCounterInRange(const LoopForm &form) {
  GuardRange range(form.format());
  for (int limit = INT8_MIN; limit <= INT8_MAX; ++limit) {
    std::array<bool, 256> passes;
    for (int value = 0; value < 256; ++value)
      passes[value] = ICmpInst::compare(createByte(value), createByte(limit), form.predicate);
    for (int stride : form.step ? std::vector{form.step} : std::vector{-100, 3})
      for (int start = INT8_MIN; start <= INT8_MAX; ++start) {
        auto [low, high] = range.evaluate(start, limit, stride);
        if (low <= INT8_MIN && high >= INT8_MAX)
          continue;
        if (auto hull = form.simulate(start, passes, stride);
            hull && (hull->low < low || hull->high > high))
          FAIL() << form.format() << "leaves [" << low << ", " << high << "] for a = " << start
                 << ", b = " << limit << ", c = " << stride;
      }
  }
}

TEST(RangeAnalysis, LoopCountersStayInRange) {
  for (CmpInst::Predicate predicate : CmpInst::ICmpPredicates())
    for (int step : {1, -1, 0})
      for (int flags = 0; flags < 8; ++flags)
        expectCounterInRange({predicate, step, bool(flags & 1), bool(flags & 2), bool(flags & 4)});
}

TEST(RangeAnalysis, CountedLoopIsExact) {
  auto [low, high] =
      GuardRange(LoopForm{CmpInst::ICMP_SLT, 1, true, true}.format()).evaluate(2, 10);
  EXPECT_EQ(low, 2);
  EXPECT_EQ(high, 9);
}

} // namespace
} // namespace warpcc
