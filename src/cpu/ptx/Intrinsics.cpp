// Each nvvm intrinsic is one PTX instruction under another name. Translating the name means that
// the instruction's meaning is written once, whichever way a program asks for it.
#include "cpu/ptx/Intrinsics.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Regex.h>

using namespace llvm;

namespace warpcc::cpu::ptx {
namespace {

/// The first pattern that matches the whole name wins. In a pattern a dot is only a dot. In the PTX:
///
///   \1         a group of the pattern
///   <ui>       the PTX type for the one in an intrinsic's name, and <> for the result's type
///   <all>      every operand      <out>  the results      <in>  the arguments
///   <data>     the arguments after the first, and <fragment> those between the first and the last
///   <first>    the first argument, and <last> the last
struct Translation {
  StringLiteral pattern, ptx;
};

// clang-format off
constexpr Translation translations[] = {
  {"read.ptx.sreg.warpsize", "mov.b32 $0, WARP_SZ"},
  {"read.ptx.sreg.(cluster|lanemask|globaltimer).([a-z]{2,})(.[xyz])?", R"(mov.<> $0, %\1_\2\3)"},
  {"read.ptx.sreg.([a-z0-9_]+(.[xyz])?)", R"(mov.<> $0, %\1)"},
  {"is_explicit_cluster", "mov.pred $0, %is_explicit_cluster"},
  {"move.[a-z0-9]+", "mov.<> <all>"},

  {"sqrt.f", "sqrt.rn.f32 <all>"},
  {"div.full(.ftz)?", R"(div.full\1.f32 <all>)"},
  {"(ex2.approx(.ftz)?)", R"(\1.<> <all>)"},
  {"fabs(.ftz)?", R"(abs\1.<> <all>)"},
  {"(add|mul|div|fma|rcp|r?sqrt|sin|cos|lg2|neg|sad)(.[a-z.]+)?.([a-z0-9]+)", R"(\1\2.<\3> <all>)"},
  {"f(min|max)(.[a-z.]+)?.([a-z0-9]+)", R"(\1\2.<\3> <all>)"},
  {"mulhi.([a-z]+)", R"(mul.hi.<\1> <all>)"},
  {"mul24.([a-z]+)", R"(mul24.lo.<\1> <all>)"},
  {"idp4a.([su]).([su])", R"(dp4a.\g<1>32.\g<2>32 <all>)"},
  {"idp2a.([su]).([su])",
   R"({.reg .b32 b; shl.b32 b, $3, 4; shr.u32 b, $2, b; dp2a.lo.\g<1>32.\g<2>32 $0, $1, b, $4;})"},
  {"prmt.(rc8|rc16|ecl|ecr)", R"(prmt.b32.\1 $0, $1, 0, $2)"},
  {"prmt(.[a-z0-9]+)?", R"(prmt.b32\1 <all>)"},
  {"fns", "fns.b32 <all>"},
  {"bmsk.(clamp|wrap)", R"(bmsk.\1.b32 <all>)"},
  {"sext.(clamp|wrap)", R"(szext.\1.s32 <all>)"},
  {"zext.(clamp|wrap)", R"(szext.\1.u32 <all>)"},
  {"fsh([lr]).clamp", R"(shf.\1.clamp.b32 $0, $2, $1, $3)"},

  {"floor(.ftz)?.[fd]", R"(cvt.rmi\1.<>.<> <all>)"},
  {"ceil(.ftz)?.[fd]", R"(cvt.rpi\1.<>.<> <all>)"},
  {"trunc(.ftz)?.[fd]", R"(cvt.rzi\1.<>.<> <all>)"},
  {"round(.ftz)?.[fd]", R"(cvt.rni\1.<>.<> <all>)"},
  {"saturate(.ftz)?.[fd]", R"(cvt.sat\1.<>.<> <all>)"},
  {"d2i.lo", "mov.b64 {$0, _}, $1"},
  {"d2i.hi", "mov.b64 {_, $0}, $1"},
  {"lohi.i2d", "mov.b64 $0, {$1, $2}"},
  {"([fd])2(u?i|u?ll).(r[nzmp])(.ftz)?", R"(cvt.\3i\4.<\2>.<\1> <all>)"},
  {"(u?i|u?ll|d|f|ff)2([fdh]|b?f16|b?f16x2|tf32)(.[a-z.]+)", R"(cvt\3.<\2>.<\1> <all>)"},
  {"(ff|f16x2).to.(e4m3x2|e5m2x2)(.[a-z.]+)", R"(cvt.satfinite\3.\2.<\1> <all>)"},
  {"(e4m3x2|e5m2x2).to.f16x2(.[a-z.]+)", R"(cvt\2.f16x2.\1 <all>)"},

  {"barrier.cta.(sync|arrive)[a-z.]*", R"(barrier.\1 <all>)"},
  {"barrier.cta.red.(and|or|popc)[a-z.]*", R"(barrier.red.\1.<> <all>)"},
  {"(bar.warp.sync|barrier.cluster[a-z.]+|membar.[a-z]+|fence.sc.cluster|exit)", R"(\1 <all>)"},
  {"(activemask|nanosleep)", R"(\1.b32 <all>)"},
  {"fence.(proxy.(alias|async)[a-z_.]*|[a-z_.]+.cluster)", "fence.cluster"},
  {"shfl.sync.([a-z]+).[if]32", R"(shfl.sync.\1.b32 $0, $2, $3, $4, $1)"},
  {"shfl.sync.([a-z]+).[if]32p", R"(shfl.sync.\1.b32 $0|$1, $3, $4, $5, $2)"},
  {"vote.([a-z]+).sync", R"(vote.sync.\1.<> $0, $2, $1)"},
  {"match.any.sync.i(32|64)", R"(match.any.sync.b\1 $0, $2, $1)"},
  {"match.all.sync.i(32|64)p", R"(match.all.sync.b\1 $0|$1, $3, $2)"},
  {"redux.sync.u(min|max)", R"(redux.sync.\1.u32 <all>)"},
  {"redux.sync.(add|min|max|and|or|xor)", R"(redux.sync.\1.s32 <all>)"},
  {"elect.sync", "elect.sync $0|$1, $2"},
  {"griddepcontrol.[a-z.]+", "griddepcontrol.wait"},
  {"(setmaxnreg.[a-z0-9.]+|pm.event.mask)", "pmevent <all>"},

  {"isspacep.shared.cluster", "isspacep.shared::cluster <all>"},
  {"isspacep.([a-z]+)", R"(isspacep.\1 <all>)"},
  {"(mapa|getctarank)", R"(\1.u64 <all>)"},
  {"(mapa|getctarank).shared.cluster", R"(\1.shared::cluster.u32 <all>)"},
  {"ldu.global.[fip]", "{.reg .b32 alignment; mov.b32 alignment, $2; ld.<> $0, [$1];}"},
  {"(prefetchu?|applypriority|discard)[a-z.]*.L[12][a-z.]*", "prefetch <all>"},
  {"atomic.add.gen.f.(cta|sys)", "atom.add.<> $0, [$1], $2"},
  {"atomic.(min|max).gen.i.(cta|sys)", R"(atom.\1.<signed> $0, [$1], $2)"},
  {"atomic.([a-z]+).gen.i.(cta|sys)", R"(atom.\1.<> $0, [$1], <data>)"},

  {"cp.async.c[ag].shared.global.([0-9]+)", R"(cp.async [$0], [$1], \1)"},
  {"cp.async.c[ag].shared.global.([0-9]+).s", R"(cp.async [$0], [$1], \1, $2)"},
  {"cp.async(.bulk)?.(commit|wait).(group|all)(.read)?", R"(cp.async.\2_\3 <all>)"},
  {"(cp.async.mbarrier.arrive(.noinc)?)(.shared)?", R"(\1 [$0])"},
  {"mbarrier.init(.shared)?", "mbarrier.init [$0], $1"},
  {"mbarrier.inval(.shared)?", "mbarrier.inval [$0]"},
  {"mbarrier.arrive(.shared)?", "mbarrier.arrive $0, [$1]"},
  {"mbarrier.arrive.drop(.shared)?", "mbarrier.arrive_drop $0, [$1]"},
  {"mbarrier.arrive.noComplete(.shared)?", "mbarrier.arrive $0, [$1], $2"},
  {"mbarrier.arrive.drop.noComplete(.shared)?", "mbarrier.arrive_drop $0, [$1], $2"},
  {"mbarrier.test.wait(.shared)?", "mbarrier.test_wait $0, [$1], $2"},
  {"mbarrier.pending.count", "mbarrier.pending_count <all>"},

  {"(wmma.[mnk0-9]+.load.[abc].[a-z]+)(.stride)?(.[a-z0-9]+)", R"(\1\3 {<out>}, [<first>], <data>)"},
  {"(wmma.[mnk0-9]+.store.d.[a-z]+).stride(.[a-z0-9]+)", R"(\1\2 [$0], {<fragment>}, <last>)"},
  {"(wmma.[mnk0-9]+.store.d.[a-z0-9.]+)", R"(\1 [$0], {<data>})"},
  {"(w?mma.[a-z0-9.]+)", R"(\1 {<out>}, {<in>})"},
  {"(ldmatrix.[a-z0-9.]+)", R"(\1 {<out>}, [<first>])"},
  {"(stmatrix.[a-z0-9.]+)", R"(\1 [$0], {<data>})"},
};
// clang-format on

std::string replaceAll(StringRef text, StringRef from, StringRef to) {
  return join(split(text, from), to);
}

std::string typeName(const Type &type, StringRef integerKind) {
  const Type &element = *type.getScalarType();
  unsigned bits = type.isPointerTy() ? 64 : unsigned(type.getPrimitiveSizeInBits());
  if (!element.isFloatingPointTy() || bits > 2 * element.getScalarSizeInBits())
    return integerKind.str() + utostr(bits);
  return (element.isBFloatTy() ? "bf" : "f") + utostr(element.getScalarSizeInBits()) +
         (type.isVectorTy() ? "x2" : "");
}

std::string expand(StringRef placeholder, const FunctionType &type) {
  unsigned first = resultCount(type), end = first + type.getNumParams();
  auto operands = [](unsigned from, unsigned to) {
    return join(map_range(seq(std::min(from, to), to), [](unsigned i) { return "$" + utostr(i); }),
                ", ");
  };
  return StringSwitch<std::string>(placeholder)
      .Case("", typeName(*type.getReturnType(), "b"))
      .Case("signed", typeName(*type.getReturnType(), "s"))
      .Case("all", operands(0, end))
      .Case("out", operands(0, first))
      .Case("in", operands(first, end))
      .Case("first", operands(first, first + 1))
      .Case("data", operands(first + 1, end))
      .Case("fragment", operands(first + 1, std::max(end, 1U) - 1))
      .Case("last", operands(end - 1, end))
      .Cases({"f", "ff"}, "f32")
      .Case("d", "f64")
      .Case("h", "f16")
      .Case("s", "s16")
      .Case("us", "u16")
      .Case("i", "s32")
      .Case("ui", "u32")
      .Case("ll", "s64")
      .Case("ull", "u64")
      .Default(placeholder.str());
}

} // namespace

unsigned resultCount(const FunctionType &type) {
  Type &result = *type.getReturnType();
  return result.isStructTy() ? result.getStructNumElements() : !result.isVoidTy();
}

std::optional<std::string> ptxOfIntrinsic(const Function &intrinsic) {
  static const std::vector<Regex> patterns = [] {
    std::vector<Regex> compiled;
    for (const Translation &translation : translations)
      compiled.emplace_back("^" + replaceAll(translation.pattern, ".", "\\.") + "$");
    return compiled;
  }();
  StringRef name = Intrinsic::getBaseName(intrinsic.getIntrinsicID());
  name.consume_front("llvm.nvvm.");
  for (auto [pattern, translation] : zip(patterns, translations)) {
    if (!pattern.match(name))
      continue;
    std::string text = pattern.sub(translation.ptx, name), ptx;
    for (StringRef rest = text; !rest.empty();) {
      auto [plain, tail] = rest.split('<');
      ptx += plain;
      if (!tail.empty())
        ptx += expand(tail.split('>').first, *intrinsic.getFunctionType());
      rest = tail.split('>').second;
    }
    // A list at the end may be empty.
    return StringRef(ptx).rtrim(", ").str() + ";";
  }
  return std::nullopt;
}

} // namespace warpcc::cpu::ptx
