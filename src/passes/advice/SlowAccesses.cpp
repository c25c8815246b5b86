// Finds loads and stores whose lanes spread badly over memory.
//
// Global memory moves in sectors of 32 bytes, so an access costs as many sectors as its lanes touch.
// Shared memory has 32 banks of 4-byte words, so an access takes as many turns as the most words that
// its lanes want from one bank. Both are counted on a sample warp. A second sample, with other
// stand-ins for the unknown values, tells whether the pattern depends on them.
//
// An index that comes from memory is left alone: nothing is known about it.
#include "passes/advice/Advice.h"
#include "passes/advice/WarpEvaluator.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <set>

using namespace llvm;

namespace warpcc {
namespace {

constexpr int64_t sectorBytes = 32, bankCount = 32, wordBytes = 4;
constexpr int64_t bankRowBytes = bankCount * wordBytes;

struct Access {
  Instruction *instruction;
  Address address;
  int64_t bytes;
  WarpEvaluator::LaneSet lanes;
  /// For the lanes that take part, from the lowest address.
  std::vector<int64_t> offsets;
  bool dependsOnUnknowns;

  /// Between the first two lanes that differ.
  int64_t stride() const {
    auto step = std::ranges::adjacent_find(offsets, std::not_equal_to());
    return step == offsets.end() ? 0 : std::abs(step[1] - step[0]);
  }

  std::string subject() const {
    const char *verb = isa<LoadInst>(instruction)    ? "load from"
                       : isa<StoreInst>(instruction) ? "store to"
                                                     : "atomic on";
    const Value *array = getUnderlyingObject(address.base);
    std::string name = isa<Argument, GlobalVariable>(array) ? sourceName(*array) : "";
    std::string text = formatv("This {0} {1}", verb, name.empty() ? "memory" : "`" + name + "`");
    // A small helper is slow only for some of its callers.
    if (const DILocation *place = instruction->getDebugLoc(); place && place->getInlinedAt())
      text += formatv(" (inlined at {0}:{1})",
                      sys::path::filename(place->getInlinedAt()->getFilename()),
                      place->getInlinedAt()->getLine());
    return text;
  }
};

/// The different units of `unit` bytes that the lanes touch.
std::set<int64_t> unitsOf(ArrayRef<int64_t> offsets, int64_t bytes, int64_t unit) {
  std::set<int64_t> units;
  for (int64_t offset : offsets)
    for (int64_t index = offset / unit; index <= (offset + bytes - 1) / unit; ++index)
      units.insert(index);
  return units;
}

/// For the first `laneCount` lanes. Wide accesses are served a half or a quarter of the warp at a time.
unsigned turnsOf(const Access &access, size_t laneCount) {
  size_t lanesAtOnce = std::max<int64_t>(1, bankRowBytes / std::max(access.bytes, wordBytes));
  std::vector<int64_t> groups[warpSize];
  for (size_t lane = 0, active = 0; lane < laneCount; ++lane)
    if (access.lanes[lane])
      groups[lane / lanesAtOnce].push_back(access.offsets[active++]);
  unsigned worst = 0;
  for (const std::vector<int64_t> &group : groups) {
    unsigned words[bankCount] = {};
    for (int64_t word : unitsOf(group, access.bytes, wordBytes))
      worst = std::max(worst, ++words[word % bankCount]);
  }
  return worst;
}

class AccessFinder {
public:
  AccessFinder(Function &function, const Adviser &adviser)
      : function(function), adviser(adviser), dominators(function), loops(dominators),
        polynomials(function.getDataLayout()) {}

  void run() {
    for (Instruction &instruction : instructions(function))
      if (std::optional<Access> access = sample(instruction))
        accesses.push_back(*access);
    for (const Access &access : accesses)
      if (unsigned space = spaceOf(*access.instruction); space == GlobalSpace)
        checkSectors(access);
      else if (space == SharedSpace && !access.dependsOnUnknowns)
        checkBanks(access);
  }

private:
  static unsigned spaceOf(Instruction &access) {
    return addressOperand(access)->get()->getType()->getPointerAddressSpace();
  }

  std::array<unsigned, 3> blockSize() const {
    return adviser.launch ? adviser.launch->block : std::array{256U, 1U, 1U};
  }

  /// What the figures rest on, where that could matter.
  StringRef assumption() const {
    bool hasRows = any_of(instructions(function), [](Instruction &instruction) {
      return launchRegisterOf(&instruction) == LaunchRegister{LaunchValue::ThreadIdx, 1};
    });
    return hasRows && !adviser.launch ? ", if blocks are at least 32 wide" : "";
  }

  /// Follows a pointer through casts, and back to where a loop starts it.
  Address resolve(Value *pointer) {
    Address address = polynomials.decomposeAddress(pointer);
    auto *cast = dyn_cast<AddrSpaceCastOperator>(address.base);
    Value *earlier = cast ? cast->getPointerOperand() : initialValue(address.base, loops);
    if (!earlier)
      return address;
    Address start = resolve(earlier);
    return {start.base, start.offset + address.offset};
  }

  std::optional<Access> sample(Instruction &instruction) {
    Use *pointer = addressOperand(instruction);
    if (!pointer || !is_contained({GlobalSpace, SharedSpace}, spaceOf(instruction)))
      return std::nullopt;
    Address address = resolve(pointer->get());
    std::optional offsets = first.evaluate(address.offset),
                  others = second.evaluate(address.offset);
    if (!offsets || !others || !first.isUniform(address.base))
      return std::nullopt;
    // A block's first warp may be on the edge of the data, or a later block beyond it.
    WarpEvaluator::LaneSet lanes = first.lanesAt(instruction.getParent());
    if (lanes.none())
      lanes = second.lanesAt(instruction.getParent());
    auto relative = [&](const WarpEvaluator::Offsets &all) {
      std::vector<int64_t> active;
      for (auto [lane, offset] : enumerate(all))
        if (lanes[lane])
          active.push_back(offset);
      int64_t lowest = std::ranges::min(active);
      for (int64_t &offset : active)
        offset = int64_t(std::min(uint64_t(offset) - uint64_t(lowest), uint64_t(1) << 60));
      return active;
    };
    if (lanes.count() < 2)
      return std::nullopt;
    int64_t bytes = function.getDataLayout().getTypeStoreSize(accessedType(instruction));
    return Access{&instruction,
                  address,
                  bytes,
                  lanes,
                  relative(*offsets),
                  relative(*offsets) != relative(*others)};
  }

  /// Reading the fields of a small struct one by one wastes nothing: the cache has the rest.
  bool neighboursUseTheRest(const Access &access) const {
    int64_t stride = access.stride();
    if (access.dependsOnUnknowns || stride > sectorBytes)
      return false;
    std::set<int64_t> used;
    for (const Access &other : accesses)
      if (other.address.base == access.address.base &&
          other.instruction->getOpcode() == access.instruction->getOpcode())
        if (std::optional apart = (other.address.offset - access.address.offset).asConstant();
            apart && std::abs(*apart) < stride)
          for (int64_t byte = 0; byte < other.bytes; ++byte)
            used.insert(*apart + byte);
    return 2 * int64_t(used.size()) > stride;
  }

  /// Names the parameters that multiply the lane's part of the index, if that is all there is to it.
  std::string describeStride(const Access &access) {
    if (!access.dependsOnUnknowns)
      return formatv("{0} bytes apart", access.stride());
    // Unsigned arithmetic could wrap, which is no reason not to name its parts.
    Polynomial offset;
    for (const auto &[monomial, coefficient] : access.address.offset.terms) {
      Polynomial product(coefficient);
      for (const Factor &factor : monomial)
        product = product * polynomials.of(factor.value, Extension::None);
      offset = offset + product;
    }
    std::vector<std::string> strides;
    for (const auto &[monomial, coefficient] : offset.terms) {
      std::vector<std::string> names = {std::to_string(coefficient)};
      size_t varying = 0;
      for (const Factor &factor : monomial)
        if (!first.isUniform(factor.value))
          ++varying;
        else if (isa<Argument>(factor.value) && factor.value->hasName())
          names.push_back("`" + sourceName(*factor.value) + "`");
      if (varying > 0)
        strides.push_back(names.size() > 1 && names.size() == monomial.size() ? join(names, " × ")
                                                                              : "");
    }
    return strides.size() == 1 && !strides[0].empty() ? strides[0] + " bytes apart"
                                                      : "apart by a run-time stride";
  }

  void checkSectors(const Access &access) {
    size_t sectors = unitsOf(access.offsets, access.bytes, sectorBytes).size();
    size_t needed = divideCeil(unitsOf(access.offsets, access.bytes, 1).size(), sectorBytes);
    // A warp that reads adjacent floats takes this many.
    constexpr size_t usual = warpSize * wordBytes / sectorBytes;
    if (sectors <= usual || sectors < 2 * needed || neighboursUseTheRest(access))
      return;
    bool isLikeStruct = !access.dependsOnUnknowns && access.stride() <= 2 * sectorBytes;
    adviser.advise(
        "uncoalesced", *access.instruction,
        formatv("{0} is not coalesced: neighbouring threads are {1}, so a warp takes {2}{3} "
                "sectors where {4} would do{5}.",
                access.subject(), describeStride(access), access.dependsOnUnknowns ? "up to " : "",
                sectors, needed, assumption()),
        isLikeStruct ? "Keep an array for each field, or give neighbouring threads "
                       "neighbouring elements."
                     : "Give `threadIdx.x` to the index that is adjacent in memory, or "
                       "pass a tile through shared memory.");
  }

  void checkBanks(const Access &access) {
    unsigned turns = turnsOf(access, warpSize), width = std::min(blockSize()[0], warpSize);
    if (turns < 2)
      return;
    std::string conflict = formatv("{0} has a {1}-way bank conflict", access.subject(), turns);
    if (turnsOf(access, width) < 2)
      return adviser.advise(
          "bank-conflict", *access.instruction,
          conflict + ": a warp spans several rows of the block, which share banks.",
          "Make blocks 32 threads wide, or change the padding of the array's rows.");
    std::string advice = "Index it so that neighbouring threads use neighbouring words.";
    if (auto *array = dyn_cast<GlobalVariable>(access.address.base))
      for (auto *row = dyn_cast<ArrayType>(array->getValueType()); row;
           row = dyn_cast<ArrayType>(row->getElementType()))
        if (int64_t(function.getDataLayout().getTypeAllocSize(row)) == access.stride() &&
            !row->getElementType()->isArrayTy())
          advice = formatv("Pad its rows from {0} elements to {1}.", row->getNumElements(),
                           row->getNumElements() + std::max(access.bytes, wordBytes) *
                                                       row->getNumElements() / access.stride());

    adviser.advise("bank-conflict", *access.instruction,
                   formatv("{0}: neighbouring threads are {1} bytes apart{2}.", conflict,
                           access.stride(), assumption()),
                   advice);
  }

  Function &function;
  const Adviser &adviser;
  DominatorTree dominators;
  LoopInfo loops;
  Polynomials polynomials;
  WarpEvaluator first{dominators, loops, {blockSize(), /*blockIndex=*/1, /*standIn=*/4096}};
  WarpEvaluator second{dominators, loops, {blockSize(), /*blockIndex=*/0, /*standIn=*/6144}};
  std::vector<Access> accesses;
};

} // namespace

void findSlowAccesses(Function &function, const Adviser &adviser) {
  AccessFinder(function, adviser).run();
}

} // namespace warpcc
