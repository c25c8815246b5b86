#pragma once

#include "driver/OptionTable.h"

#include <llvm/Support/raw_ostream.h>

namespace warpcc {

llvm::StringRef title(OptionGroup group);

/// With their dashes, the short one first.
Arguments spellings(const Option &option);

/// "-o, --output-file FILE"
std::string usage(const Option &option);

/// The option table by group, then the names that `--disable-opt` takes.
void printOptionHelp(llvm::raw_ostream &out);

/// One row of help: a term, with its meaning in a second column.
void printHelpRow(llvm::raw_ostream &out, llvm::StringRef term, llvm::StringRef meaning);

} // namespace warpcc
