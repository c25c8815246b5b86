#include "tools/Manual.h"

#include "driver/Help.h"
#include "tools/Tools.h"

#include <llvm/ADT/StringExtras.h>

using llvm::raw_ostream;
using llvm::StringRef;

namespace warpcc {

constexpr StringRef buildUsage = "warpcc [OPTIONS] FILE...",
                    buildSummary = "Build from .cu, .cpp, .c, .o, .a and .so files",
                    spellingRules =
                        "A value follows its option after a space or an equals sign. Most options "
                        "that may be repeated also take a list with commas.";

constexpr std::pair<StringRef, StringRef> environment[] = {
    {"CUDA_HOME, CUDA_PATH", "Where to look first for the CUDA toolkit"},
    {"NVCC_PREPEND_FLAGS", "Options that go before those of every command"},
    {"NVCC_APPEND_FLAGS", "Options that go after them"},
    {"NVCC_CCBIN", "The host compiler, where no -ccbin is given"},
    {"TMPDIR", "Where temporary files and the reproducers of crashes go"}};

static std::string usage(const Tool &tool) {
  return StringRef(("warpcc " + tool.name + " " + tool.arguments).str()).rtrim().str();
}

/// Puts a backslash before each of `special`.
static std::string escaped(StringRef text, StringRef special) {
  std::string result;
  for (char c : text) {
    if (special.contains(c))
      result += '\\';
    result += c;
  }
  return result;
}

static void printText(raw_ostream &out) {
  out << "warpcc is a CUDA compiler that takes nvcc's options.\n\nUsage:\n";
  printHelpRow(out, buildUsage, (buildSummary + ": warpcc axpy.cu -o axpy").str());
  for (const Tool &tool : allTools())
    printHelpRow(out, usage(tool), tool.summary);
  printOptionHelp(out);
}

static void printReference(llvm::function_ref<void(StringRef)> section,
                           llvm::function_ref<void(StringRef, StringRef)> row) {
  section("Commands");
  row(buildUsage, buildSummary);
  for (const Tool &tool : allTools())
    row(usage(tool), tool.summary);
  std::optional<OptionGroup> group;
  for (const Option &option : optionTable()) {
    if (std::exchange(group, option.group) != option.group)
      section(title(option.group));
    row(usage(option), option.help);
  }
  section("Optimisations, for --disable-opt");
  for (const OptimizationInfo &optimization : allOptimizations())
    row(optimization.name, optimization.summary);
  section("Environment");
  for (auto [name, meaning] : environment)
    row(name, meaning);
}

static void printMarkdown(raw_ostream &out) {
  out << "# Flag reference\n\n`warpcc --help=markdown` writes this page from the option table. "
         "Every option of `nvcc --help` is here.\n"
      << spellingRules << '\n';
  printReference(
      [&](StringRef name) { out << "\n## " << name << "\n\n| Name | Meaning |\n|---|---|\n"; },
      [&](StringRef term, StringRef meaning) {
        out << "| `" << escaped(term, "|") << "` | " << escaped(meaning, "|_*<") << " |\n";
      });
}

static void printMan(raw_ostream &out) {
  out << ".TH WARPCC 1\n.SH NAME\nwarpcc \\- a CUDA compiler that takes nvcc's options\n"
         ".SH DESCRIPTION\n"
      << spellingRules << '\n';
  printReference([&](StringRef name) { out << ".SH " << escaped(name.upper(), "-") << '\n'; },
                 [&](StringRef term, StringRef meaning) {
                   out << ".TP\n\\fB" << escaped(term, "-") << "\\fR\n\\&" << escaped(meaning, "-")
                       << '\n';
                 });
}

/// The option's values as shell words, where there is a fixed set of them.
static std::string choices(const Option &option) {
  if (option.valueName == "ARCH")
    return "native all all-major $(warpcc --list-gpu-code 2>/dev/null)";
  if (option.longName == "std")
    return "c++11 c++14 c++17 c++20 c++23";
  if (option.longName == "disable-opt")
    return llvm::join(
        llvm::map_range(allOptimizations(), [](const OptimizationInfo &info) { return info.name; }),
        " ");
  return option.valueName.contains('|') ? llvm::join(llvm::split(option.valueName, '|'), " ") : "";
}

static auto usefulOptions() {
  return llvm::make_filter_range(
      optionTable(), [](const Option &option) { return option.group < OptionGroup::Ignored; });
}

static void printBash(raw_ostream &out) {
  out << R"(_warpcc() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} words=
  # Bash makes a word of each equals sign.
  [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD-2]}
  [[ $word == = ]] && word=
  case $before in
)";
  Arguments names, tools;
  for (const Option &option : usefulOptions()) {
    llvm::append_range(names, spellings(option));
    if (std::string words = choices(option); !words.empty())
      out << "    " << llvm::join(spellings(option), "|") << ") words=\"" << words << "\" ;;\n";
  }
  for (const Tool &tool : allTools())
    tools.push_back(tool.name.str());
  out << "  esac\n  [[ $word == -* ]] && words='" << llvm::join(names, " ") << "'\n"
      << "  COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
      << "  if [[ $COMP_CWORD == 1 && $word != -* ]]; then\n"
      << "    mapfile -t COMPREPLY < <(compgen -f -W '" << llvm::join(tools, " ")
      << "' -- \"$word\")\n"
      << "  fi\n}\ncomplete -o default -o filenames -F _warpcc warpcc\n";
}

static void printZsh(raw_ostream &out) {
  out << "#compdef warpcc\n_arguments \\\n";
  for (const Option &option : usefulOptions()) {
    std::string words = choices(option);
    std::string action = !words.empty()              ? "(" + words + ")"
                         : option.valueName == "DIR" ? "_files -/"
                                                     : "_files";
    for (const std::string &name : spellings(option)) {
      out << "  \"*" << name;
      if (option.shape != OptionShape::Flag)
        out << (option.shape == OptionShape::OptionalValue ? "=-" : name.size() == 2 ? "+" : "=");
      out << '[' << escaped(option.help, "[]:\"`$") << ']';
      if (option.shape != OptionShape::Flag)
        out << ":value:" << escaped(action, "$");
      out << "\" \\\n";
    }
  }
  out << "  '1: :{_files; compadd";
  for (const Tool &tool : allTools())
    out << ' ' << tool.name;
  out << "}' '*:file:_files'\n";
}

void printManual(raw_ostream &out, HelpFormat format) {
  switch (format) {
  case HelpFormat::Text:
    return printText(out);
  case HelpFormat::Markdown:
    return printMarkdown(out);
  case HelpFormat::Man:
    return printMan(out);
  case HelpFormat::Bash:
    return printBash(out);
  case HelpFormat::Zsh:
    return printZsh(out);
  }
}

} // namespace warpcc
