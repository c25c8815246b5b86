#include "gpu/variants/Table.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Function.h>

using namespace llvm;

namespace warpcc {
namespace {

using namespace launch;

class Encoder {
public:
  Encoder(const LaunchExprPool &exprPool, ArrayRef<BuiltVariant> variants) : exprPool(exprPool) {
    for (const BuiltVariant &variant : variants) {
      VariantRecord record = {
          text(variant.function->getName()), text(variant.name),
          uint16_t(conditions.size()),       uint16_t(variant.guardConditions.size()),
          uint16_t(arguments.size()),        uint16_t(variant.arguments.size())};
      // The guard stops at the first that fails, so those that may ask the driver go last.
      for (ConditionKind test :
           {ConditionKind::LessOrEqual, ConditionKind::Divisible, ConditionKind::Disjoint})
        for (const auto &[kind, operands, failure] : variant.guardConditions)
          if (kind == test)
            conditions.push_back({test, node(operands[0].index), node(operands[1].index),
                                  node(operands[2].index), node(operands[3].index), 0,
                                  text(failure)});
      for (LaunchExpr argument : variant.arguments)
        arguments.push_back(node(argument.index));
      for (LaunchExpr range : variant.checkedRanges)
        arguments.push_back(node(range.index));
      record.rangeCount = variant.checkedRanges.size();
      for (unsigned axis = 0; axis < 3; ++axis) {
        record.grid[axis] = node(variant.grid[axis].index);
        record.block[axis] = node(variant.block[axis].index);
      }
      records.push_back(record);
    }
  }

  size_t nodeCount() const { return nodes.size(); }

  std::string finish(StringRef symbol, StringRef name, uint16_t parameterCount,
                     uint16_t registerLimit = 0) {
    KernelRecord header = {0,
                           text(symbol),
                           text(name),
                           parameterCount,
                           uint16_t(records.size()),
                           uint16_t(nodes.size()),
                           uint16_t(conditions.size()),
                           uint16_t(inputs.size()),
                           registerLimit};
    uint32_t textStart = sizeof header + computeByteRange(records).size() +
                         computeByteRange(nodes).size() + computeByteRange(conditions).size() +
                         computeByteRange(inputs).size() + computeByteRange(arguments).size();
    header.size = alignTo(textStart + texts.size(), alignof(Node));
    header.symbol += textStart;
    header.name += textStart;
    for (VariantRecord &record : records) {
      record.symbol += textStart;
      record.name += textStart;
    }
    for (Condition &condition : conditions)
      condition.failure += textStart;
    std::string bytes =
        join_items("", computeByteRange(std::vector{header}), computeByteRange(records),
                   computeByteRange(nodes), computeByteRange(conditions), computeByteRange(inputs),
                   computeByteRange(arguments), texts);
    bytes.resize(header.size);
    return bytes;
  }

private:
  template <class Record> static StringRef computeByteRange(const std::vector<Record> &list) {
    static_assert(std::has_unique_object_representations_v<Record>, "padding would vary");
    return {reinterpret_cast<const char *>(list.data()), list.size() * sizeof(Record)};
  }

  TextOffset text(StringRef string) {
    auto [entry, isNew] = textOffsets.try_emplace(string, texts.size());
    if (isNew)
      texts += string.str() + '\0';
    return entry->second;
  }

  /// Numbers nodes in the order of their first use, and leaves out those that have none.
  NodeIndex node(unsigned index) {
    if (auto found = numbers.find(index); found != numbers.end())
      return found->second;
    const LaunchExprPool::Node &source = exprPool[index];
    Node encoded = {source.op, uint8_t(source.bits), NodeIndex(source.a), 0, 0, source.constant};
    if (hasOperands(source.op)) {
      encoded.a = node(source.a);
      encoded.b = node(source.b);
      encoded.inputBits = nodes[encoded.a].inputBits | nodes[encoded.b].inputBits;
    } else if (source.op != Op::Constant) {
      encoded.inputBits = 1U << (inputs.size() % inputBitCount);
      inputs.push_back(nodes.size());
    }
    nodes.push_back(encoded);
    return numbers[index] = nodes.size() - 1;
  }

  const LaunchExprPool &exprPool;
  DenseMap<unsigned, NodeIndex> numbers;
  StringMap<TextOffset> textOffsets;
  std::vector<VariantRecord> records;
  std::vector<Node> nodes;
  std::vector<Condition> conditions;
  std::vector<NodeIndex> inputs, arguments;
  std::string texts;
};

} // namespace

bool VariantTable::canHold(const LaunchExprPool &exprPool, ArrayRef<BuiltVariant> variants) {
  return variants.size() <= maxVariantCount &&
         Encoder(exprPool, variants).nodeCount() <= maxNodeCount &&
         all_of(variants, [&](const BuiltVariant &variant) {
           return variant.function->arg_size() <= maxParameterCount;
         });
}

void VariantTable::add(const Function &kernel, const LaunchExprPool &exprPool,
                       ArrayRef<BuiltVariant> variants) {
  records.push_back(Encoder(exprPool, variants)
                        .finish(kernel.getName(), demangle(kernel.getName()), kernel.arg_size()));
}

void VariantTable::addFallback(StringRef kernel, StringRef fallback, unsigned registerLimit) {
  fallbackRecords.insert(Encoder({}, {}).finish(kernel, fallback, 0, registerLimit));
}

void VariantTable::merge(const VariantTable &other) {
  const StringSet<> theirs(from_range, other.records);
  erase_if(records, [&](const std::string &record) { return !theirs.contains(record); });
  fallbackRecords.insert(other.fallbackRecords.begin(), other.fallbackRecords.end());
}

std::string VariantTable::bytes() const {
  return join(fallbackRecords, "") + join(records, "") + std::string(sizeof(KernelRecord), '\0');
}

} // namespace warpcc
