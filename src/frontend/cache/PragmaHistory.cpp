#include "frontend/cache/PragmaHistory.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

using llvm::StringRef;

namespace warpcc::cache {

static bool leavesHeadersAlone(llvm::ArrayRef<StringRef> words) {
  if (words[0] == "omp")
    return !llvm::is_contained(words, "declare") && !llvm::is_contained(words, "begin");
  return words[0].starts_with("nv_diag") || words[0].starts_with("diag") ||
         llvm::is_contained({"once", "system_header", "unroll", "nounroll", "loop", "ivdep",
                             "message", "warning", "comment", "region", "endregion", "mark",
                             "push_macro", "nv_exec_check_disable", "hd_warning_disable"},
                            words[0]);
}

void PragmaHistory::add(StringRef pragma) {
  pragma = pragma.split("//").first.trim();
  llvm::SmallVector<StringRef> all;
  llvm::SplitString(pragma, all, " \t(),\"");
  llvm::ArrayRef<StringRef> words = all;
  if (!words.empty() && (words[0] == "GCC" || words[0] == "clang"))
    words.consume_front();
  if (words.empty() || leavesHeadersAlone(words))
    return;

  std::vector<std::string> &stack = words[0] == "pack" ? packings : visibilities;
  if ((words[0] != "pack" && words[0] != "visibility") || pragma.ends_with("\\"))
    unknown = pragma;
  else if (words.size() == 1)
    stack.back() = "";
  else if (words[1] == "push")
    stack.push_back(pragma.str());
  else if (words[1] == "pop" && words.size() == 2 && stack.size() > 1)
    stack.pop_back();
  else
    stack.back() = pragma;
}

StringRef PragmaHistory::findInForce() const {
  for (const std::string *pragma : {&unknown, &packings.back(), &visibilities.back()})
    if (!pragma->empty())
      return *pragma;
  return "";
}

} // namespace warpcc::cache
