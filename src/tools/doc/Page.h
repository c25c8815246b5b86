// An entry laid out for reading. The terminal, the editor and the browser all show these.
#pragma once

#include "tools/doc/Reference.h"

namespace warpcc {

struct Block {
  enum Kind { Paragraph, Item, Code };
  Kind kind;
  /// Outside code, backticks mark names.
  std::string text;
};

struct Section {
  /// The opening section has none.
  std::string title;
  std::vector<Block> blocks;
};

enum class PageParts {
  All,
  /// What an editor cannot read from the declaration.
  Notes
};

std::vector<Section> layOut(const Entry &entry, const Reference &reference, PageParts parts);

/// One sentence, for a list of entries.
std::string summaryOf(const Entry &entry);

void printPage(llvm::raw_ostream &out, llvm::ArrayRef<Section> page, size_t width);
std::string markdownOf(llvm::ArrayRef<Section> page);

} // namespace warpcc
