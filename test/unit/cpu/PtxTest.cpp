#include "test/harness/LowerAlone.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include <random>

using namespace llvm;

namespace warpcc::cpu {
namespace {

TEST(Ptx, EveryIntrinsicIsLoweredOrRefusedByName) {
  unsigned lowered = 0;
  LLVMContext context;
  for (Intrinsic::ID id = 1; id < Intrinsic::num_intrinsics; ++id) {
    StringRef name = Intrinsic::getBaseName(id);
    if (!name.starts_with("llvm.nvvm.") || Intrinsic::isOverloaded(id))
      continue;
    Module module("test.cu", context);
    Function *intrinsic = Intrinsic::getOrInsertDeclaration(&module, id);
    std::string refusals = lowerCall(module, intrinsic);
    lowered += refusals.empty();
    EXPECT_TRUE(refusals.empty() || StringRef(refusals).contains("does not support")) << refusals;
  }
  EXPECT_GT(lowered, 700U);
}

TEST(Ptx, MistakesAreNamed) {
  const std::pair<StringRef, StringRef> cases[] = {
      {"frobnicate.b32 $0, $1;", "does not support the PTX instruction 'frobnicate.b32'"},
      {"add.wild.s32 $0, $1, $1;", "does not support the PTX instruction 'add.wild.s32'"},
      {"add.s32 $0, $1;", "'add.s32' needs more operands"},
      {"add.s32 $0, $1, $1, $1;", "'add.s32' with 4 operands"},
      {"mov.u32 $0, %pm0;", "'%pm0', which is no register"},
      {"{ .reg .b32 t; } mov.b32 t, $1;", "writes to 't', which is not declared"},
      {"ld.v2.b32 {$0}, [$2];", "needs 2 elements"},
      {"add.s32 $0, $1 $1;", "expected ';' in inline PTX, before '$1;'"},
      {"mov.b32 $0, $1", "expected ';' in inline PTX, at its end"},
      {".shared .b32 t;", "the PTX directive '.shared'"},
      {"bra elsewhere;", "the label 'elsewhere' must be in the same asm statement"},
      {"}", "closes a brace that is not open"},
  };
  for (auto [text, message] : cases)
    EXPECT_TRUE(StringRef(lowerAsm(text)).contains(message)) << lowerAsm(text);
  EXPECT_TRUE(StringRef(lowerAsm("mov.b32 $0, " + std::string(100000, '('))).contains("nested"));
}

TEST(Ptx, AnyMixOfWordsIsLoweredOrRefused) {
  auto words = [](StringRef text) { return to_vector(split(text, ' ')); };
  auto opcodes =
      words("add mul mad fma div min abs sqrt cvt set setp selp slct mov shl bfe bfind ld st "
            "atom red shfl vote match vadd vadd4 vmad mma wmma ldmatrix tex suld cp mbarrier "
            "testp copysign brev clz sad dp4a cvta mapa ex2 rcp");
  auto types = words("pred b1 s4 u8 b16 s32 u64 b128 s16x2 f16 bf16x2 tf32 f32 f64 e4m3 e5m2x2");
  auto modifiers =
      words("rn rz rzi sat ftz hi wide cc lt v2 v4 add cas exch sync idx shared approx "
            "acquire volatile m16n8k8 pack finite");
  auto operands = words("$0 $1 $2 7 1.5 [$2] {$0,$1} {$0,$0,$1,$1} $0|_ !$1 $1.b9 [$2,{$1}] _");
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  auto pick = [&](ArrayRef<StringRef> choices) { return choices[random() % choices.size()].str(); };
  unsigned lowered = 0;
  for (int round = 0; round < 20000; ++round) {
    std::string text = pick(opcodes);
    for (unsigned count = random() % 3; count > 0; --count)
      text += "." + pick(modifiers);
    for (unsigned count = 1 + random() % 2; count > 0; --count)
      text += "." + pick(types);
    text += " $0";
    for (unsigned count = 1 + random() % 3; count > 0; --count)
      text += ", " + pick(operands);
    SCOPED_TRACE(text);
    lowered += lowerAsm(text + ";").empty();
  }
  EXPECT_GT(lowered, 100U);
}

} // namespace
} // namespace warpcc::cpu
