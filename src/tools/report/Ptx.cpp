#include "tools/report/Ptx.h"

#include <llvm/ADT/StringExtras.h>

#include <map>

using llvm::StringRef;

namespace warpcc {

static unsigned takeNumber(StringRef &text) {
  unsigned number = 0;
  text = text.ltrim();
  text.consumeInteger(10, number);
  return number;
}

/// The assembler's strings have backslashes before quotes, and octal for bytes outside ASCII.
static std::string unquote(StringRef quoted) {
  std::string text;
  for (StringRef rest = quoted.split('"').second.rsplit('"').first; !rest.empty();) {
    unsigned byte = 0;
    bool isOctal = rest.consume_front("\\") && !rest.take_front(3).getAsInteger(8, byte);
    text += isOctal ? std::string(1, char(byte)) : rest.take_front().str();
    rest = rest.substr(isOctal ? 3 : 1);
  }
  return text;
}

static bool isLineInformation(StringRef line) {
  return llvm::any_of(std::array{".loc\t", ".file\t", ".section\t.debug", "$L__tmp", "$L__func_"},
                      [&](StringRef prefix) { return line.starts_with(prefix); });
}

PtxListing readPtx(StringRef ptx) {
  std::map<unsigned, std::string> files;
  for (StringRef line : llvm::split(ptx, '\n'))
    if (line.consume_front("\t.file\t"))
      files[takeNumber(line)] = unquote(line);

  PtxListing listing;
  std::vector<PtxLine> *kernel = nullptr;
  Place place;
  for (StringRef line : llvm::split(ptx, '\n')) {
    StringRef code = line.split("//").first.rtrim(), location = code.ltrim();
    if (location.consume_front(".loc\t")) {
      unsigned file = takeNumber(location), number = takeNumber(location);
      place = {files[file], number};
    }
    if (isLineInformation(line.ltrim()))
      continue;
    listing.plain += (line + "\n").str();
    if (StringRef symbol = code.split(".entry ").second; !symbol.empty()) {
      kernel = &listing.kernels[symbol.split('(').first];
      kernel->clear();
      place = {};
    }
    if (kernel && !code.empty())
      kernel->push_back({place, code.str()});
    if (code == "}")
      kernel = nullptr;
  }
  return listing;
}

llvm::StringMap<Resources> readPtxasLog(StringRef log) {
  llvm::StringMap<Resources> kernels;
  Resources *kernel = nullptr;
  StringRef symbol;
  bool isCallee = false;
  for (StringRef line : llvm::split(log, '\n')) {
    if (line.contains("Compiling entry function '"))
      kernel = &kernels[symbol = line.split('\'').second.split('\'').first];
    if (line.contains("Function properties for "))
      isCallee = !line.ends_with(" " + symbol.str());
    if (!kernel || line.contains("Compiling"))
      continue;
    // A kernel's callees follow it, with their own spills. Their frames are in its cumulative stack.
    for (StringRef item : llvm::split(line, ',')) {
      item = item.drop_until(llvm::isDigit);
      unsigned number = takeNumber(item);
      item = item.trim();
      if (item == "registers")
        kernel->registers = number;
      else if (item == "barriers")
        kernel->barriers = number;
      else if (item == "bytes smem")
        kernel->shared = number;
      else if ((item == "bytes stack frame" && !isCallee) || item == "bytes cumulative stack size")
        kernel->stack = std::max(kernel->stack, number);
      else if (item == "bytes spill stores")
        kernel->spillStores += number;
      else if (item == "bytes spill loads")
        kernel->spillLoads += number;
    }
  }
  return kernels;
}

} // namespace warpcc
