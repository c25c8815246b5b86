// Text for terminals and web pages, as the tools write it.
#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/JSON.h>

namespace warpcc {

/// The terminal's width, held to what is pleasant to read.
size_t terminalWidth();

void printBold(llvm::raw_ostream &out, const llvm::Twine &text);

/// Prints `text` after `lead`, in lines that start under its first word, or `hanging` columns
/// further in. A colour terminal shows what is between backticks in colour, and not the backticks.
void printWrapped(llvm::raw_ostream &out, llvm::StringRef lead, llvm::StringRef text, size_t width,
                  size_t hanging = 0);

/// Users' files may be in any encoding, and JSON is UTF-8.
std::string validUtf8(llvm::StringRef bytes);

/// Takes any bytes, and refuses nesting that would overflow the stack.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef bytes);

/// A file of JSON, however an editor has saved it.
llvm::Expected<llvm::json::Value> readJson(llvm::StringRef path);

/// One self-contained page from the resource `page`, whose script finds `data` in the element of
/// that name. Nothing in `data` can end that element.
llvm::Expected<std::string> pageWithData(llvm::StringRef page, const llvm::json::Value &data);

} // namespace warpcc
