#include "driver/OptionParser.h"

#include "driver/OptionHandlers.h"
#include "driver/OptionTable.h"
#include "support/Error.h"
#include "support/Workspace.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

using llvm::Error;
using llvm::StringRef;

namespace warpcc {
namespace {

struct Match {
  const Option *option = nullptr;
  StringRef spelling;
  std::optional<StringRef> value;
};

bool isJoined(const Option &option) {
  return option.shape == OptionShape::Joined || option.shape == OptionShape::JoinedList;
}

bool isList(const Option &option) {
  return option.shape == OptionShape::List || option.shape == OptionShape::JoinedList;
}

/// A whole name wins over a joined value, so `-lineinfo` does not link the library `ineinfo`.
Match matchOption(StringRef arg) {
  auto [spelling, value] = arg.split('=');
  StringRef name = spelling;
  bool isLong = name.consume_front("--");
  name.consume_front(isLong ? "" : "-");
  for (const Option &option : optionTable())
    if (!name.empty() && name == (isLong ? option.longName : option.shortName))
      return {&option, spelling, arg.contains('=') ? std::optional(value) : std::nullopt};

  for (const Option &option : optionTable()) {
    if (isLong || !isJoined(option) || !name.starts_with(option.shortName))
      continue;
    size_t length = option.shortName.size() + 1;
    return {&option, arg.take_front(length), arg.drop_front(length)};
  }
  return {};
}

Error unknownOption(StringRef arg) {
  StringRef typed = arg.split('=').first;
  std::string nearest;
  unsigned best = std::min<unsigned>(4, typed.size() / 2);
  for (const Option &option : optionTable())
    for (auto [dashes, name] : {std::pair("-", option.shortName), {"--", option.longName}}) {
      std::string spelling = (dashes + name).str();
      unsigned distance = typed.edit_distance_insensitive(spelling, true, best);
      if (!name.empty() && distance < best) {
        best = distance;
        nearest = spelling;
      }
    }
  if (!nearest.empty())
    return userError("unknown option '{0}'; did you mean '{1}'?", arg, nearest);
  if (arg.size() > 2 && StringRef("fWm").contains(arg[1]))
    return userError("unknown option '{0}'; for the host compiler, write '-Xcompiler {0}'", arg);
  return userError("unknown option '{0}'; 'warpcc --help' lists them", arg);
}

/// Commas separate values, except after a backslash, inside quotes or parentheses, or in the name of
/// a file that exists.
Arguments splitList(StringRef list) {
  if (list.contains(',') && llvm::sys::fs::exists(list))
    return {list.str()};
  Arguments items(1);
  bool quoted = false;
  int depth = 0;
  for (size_t i = 0; i < list.size(); ++i) {
    if (list.substr(i).starts_with("\\,")) {
      items.back() += list[++i];
    } else if (list[i] == ',' && !quoted && depth <= 0) {
      items.emplace_back();
    } else {
      quoted ^= list[i] == '"';
      depth += quoted ? 0 : (list[i] == '(') - (list[i] == ')');
      items.back() += list[i];
    }
  }
  llvm::erase(items, "");
  return items;
}

/// Finds the option's value, taking it from `rest` where it stands apart.
llvm::Expected<StringRef> takeValue(const Match &match, llvm::ArrayRef<std::string> &rest) {
  const Option &option = *match.option;
  if (option.shape == OptionShape::Flag && match.value)
    return userError("'{0}' takes no value", match.spelling);
  if (option.shape == OptionShape::Flag || match.value)
    return match.value.value_or("");
  // nvcc's `--time FILE` stays readable where the next word cannot be a source.
  if (option.shape == OptionShape::OptionalValue &&
      (rest.empty() || (rest.front() != "-" && !rest.front().ends_with(".csv"))))
    return "";
  if (rest.empty())
    return userError("'{0}' needs a value: {0} {1}", match.spelling, option.valueName);
  return rest.consume_front();
}

/// One word, which tools that read GCC's command lines pass on untouched.
std::string asOneWord(const Option &option, StringRef value) {
  std::string name =
      (option.longName.empty() ? "-" + option.shortName : "--" + option.longName).str();
  return option.shape == OptionShape::Flag ? name : (name + "=" + value).str();
}

class Parser {
public:
  Error read(llvm::ArrayRef<std::string> args) {
    while (!args.empty()) {
      StringRef arg = args.consume_front();
      if (arg.starts_with("@") && !llvm::sys::fs::exists(arg)) {
        if (Error error = readOptionsFile(arg.drop_front()))
          return error;
      } else if (!arg.starts_with("-")) {
        options.inputs.push_back(arg.str());
      } else if (Match match = matchOption(arg); !match.option) {
        readUnknown(arg.str());
      } else if (Error error = readOption(match, args)) {
        return error;
      }
    }
    return Error::success();
  }

  Error readHostCompilerVariable() {
    std::optional compiler = llvm::sys::Process::GetEnv("NVCC_CCBIN");
    return compiler && !compiler->empty() ? read({"-ccbin", *compiler}) : Error::success();
  }

  Error readVariable(StringRef name) {
    return readText(llvm::sys::Process::GetEnv(name).value_or(""));
  }

  /// Settles what depends on options that may stand anywhere on the line.
  llvm::Expected<Options> finish() {
    for (const std::string &arg : unknown) {
      const Forwarding &forwarding = options.forwarding;
      if (arg == "-" || !(forwarding.toCompiler || forwarding.toLinker))
        return unknownOption(arg);
      if (!forwarding.toCompiler && llvm::is_contained(options.hostCompilerFlags, arg)) {
        llvm::erase(options.hostCompilerFlags, arg);
        llvm::erase(options.compileFlags, arg);
        options.linkerFlags.push_back(arg);
      }
    }
    if (!unknown.empty())
      options.compileFlags.push_back("--forward-unknown-to-host-compiler");
    if (options.deviceDebug && options.optimizeUnderDebug) {
      options.deviceDebug = false;
      options.lineInfo = true;
    }
    options.gpu.optimize = !options.deviceDebug;
    options.gpu.relocatable |= options.linkTimeOptimization || options.deviceLinkOnly;
    return std::move(options);
  }

private:
  Error readText(StringRef text) {
    Arguments words;
    effect::appendWords(words, text);
    return read(words);
  }

  Error readOptionsFile(StringRef path) {
    constexpr size_t maxFileCount = 1000, maxMegabytes = 16;
    if (++filesRead > maxFileCount)
      return userError("more than {0} options files; does '{1}' name itself?", maxFileCount, path);
    llvm::Expected<std::string> contents = readFile(path, maxMegabytes);
    if (!contents)
      return contents.takeError();
    StringRef text = *contents;
    if ((bytesRead += text.size()) > maxMegabytes << 20)
      return userError("more than {0} MB of options files; does '{1}' name itself?", maxMegabytes,
                       path);
    if (text.contains('\0'))
      return userError("'{0}' is not plain text; save a file of options as UTF-8", path);
    text.consume_front("\xEF\xBB\xBF");
    return readText(text);
  }

  Error readOption(const Match &match, llvm::ArrayRef<std::string> &rest) {
    const Option &option = *match.option;
    if (option.group == OptionGroup::Unsupported)
      return userError("'{0}' is not supported. {1}", match.spelling, option.help);
    llvm::Expected<StringRef> whole = takeValue(match, rest);
    if (!whole)
      return whole.takeError();
    for (const std::string &value : isList(option) ? splitList(*whole) : Arguments{whole->str()})
      if (option.longName == optionsFileOption) {
        if (Error error = readOptionsFile(value))
          return error;
      } else if (Error error = option.apply ? option.apply(options, value) : Error::success()) {
        return userError("'{0}{1}{2}': {3}", match.spelling, value.empty() ? "" : " ", value,
                         llvm::toString(std::move(error)));
      }
    if (!option.wholeBuild && option.group != OptionGroup::Ignored)
      options.compileFlags.push_back(asOneWord(option, *whole));
    return Error::success();
  }

  /// Its place among the other flags matters, and the option that allows it may be yet to come.
  void readUnknown(const std::string &arg) {
    unknown.push_back(arg);
    if (StringRef(arg).starts_with("-Wl,")) {
      options.linkerFlags.push_back(arg);
    } else {
      options.hostCompilerFlags.push_back(arg);
      options.compileFlags.push_back(arg);
    }
  }

  Options options;
  Arguments unknown;
  size_t filesRead = 0, bytesRead = 0;
};

} // namespace

llvm::Expected<Options> parseOptions(llvm::ArrayRef<std::string> args) {
  Parser parser;
  if (Error error = parser.readHostCompilerVariable())
    return error;
  if (Error error = parser.readVariable("NVCC_PREPEND_FLAGS"))
    return error;
  if (Error error = parser.read(args))
    return error;
  if (Error error = parser.readVariable("NVCC_APPEND_FLAGS"))
    return error;
  llvm::Expected<Options> options = parser.finish();
  if (options)
    options->commandLine = args;
  return options;
}

} // namespace warpcc
