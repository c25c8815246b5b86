#include "driver/Help.h"

#include "driver/OptionTable.h"

#include <llvm/ADT/StringExtras.h>

namespace warpcc {

llvm::StringRef title(OptionGroup group) {
  switch (group) {
  case OptionGroup::Common:
    return "Everyday options";
  case OptionGroup::Target:
    return "Targets and tools";
  case OptionGroup::Numeric:
    return "Floating point on the device";
  case OptionGroup::Output:
    return "Other outputs";
  case OptionGroup::Source:
    return "Reading sources";
  case OptionGroup::Warnings:
    return "Warnings";
  case OptionGroup::Link:
    return "Linking";
  case OptionGroup::DeviceLink:
    return "Relocatable device code";
  case OptionGroup::Inspect:
    return "Seeing what happens";
  case OptionGroup::Tuning:
    return "Tuning";
  case OptionGroup::Driving:
    return "Driving a build";
  case OptionGroup::Ignored:
    return "Accepted without effect";
  case OptionGroup::Unsupported:
    return "Refused";
  }
  llvm_unreachable("every group has a title");
}

Arguments spellings(const Option &option) {
  Arguments names;
  if (!option.shortName.empty())
    names.push_back(("-" + option.shortName).str());
  if (!option.longName.empty())
    names.push_back(("--" + option.longName).str());
  return names;
}

std::string usage(const Option &option) {
  std::string text = llvm::join(spellings(option), ", ");
  if (option.shape == OptionShape::OptionalValue)
    return (text + "[=" + option.valueName + "]").str();
  return option.valueName.empty() ? text : (text + " " + option.valueName).str();
}

void printHelpRow(llvm::raw_ostream &out, llvm::StringRef term, llvm::StringRef meaning) {
  constexpr size_t column = 36, width = 100;
  out << "  " << term;
  size_t position = term.size() + 2;
  bool wrap = position + 2 > column;
  for (llvm::StringRef word : llvm::split(meaning, ' ')) {
    if (std::exchange(wrap, false) || position + word.size() >= width) {
      out << '\n';
      position = 0;
    }
    size_t gap = position < column ? column - position : 1;
    out.indent(gap) << word;
    position += gap + word.size();
  }
  out << '\n';
}

void printOptionHelp(llvm::raw_ostream &out) {
  std::optional<OptionGroup> group;
  for (const Option &option : optionTable()) {
    if (option.group >= OptionGroup::Ignored)
      continue;
    if (std::exchange(group, option.group) != option.group)
      out << '\n' << title(option.group) << ":\n";
    printHelpRow(out, usage(option), option.help);
  }
  out << "\nOptimisations, for --disable-opt:\n";
  for (const OptimizationInfo &optimization : allOptimizations())
    printHelpRow(out, optimization.name, optimization.summary);
  out << "\nThe rest of nvcc's options are accepted without effect, or refused with a reason.\n"
         "'warpcc --help=markdown' lists them.\n";
}

} // namespace warpcc
