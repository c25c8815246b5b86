#include "tools/lsp/Recipe.h"

#include "driver/CompilerFlags.h"
#include "driver/OptionParser.h"
#include "driver/OptionTable.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Regex.h>

using llvm::expectedToOptional;

namespace warpcc {

/// The parser finds an `--options-file` from the current directory. No other thread depends on that.
static std::optional<Options> parseIn(const std::string &directory, Arguments args) {
  std::ignore = llvm::sys::fs::set_current_path(directory);
  args.insert(args.begin(), "--forward-unknown-to-host-compiler");
  return expectedToOptional(parseOptions(args));
}

/// An option is one word or two.
static Arguments withoutRefusals(llvm::ArrayRef<std::string> arguments,
                                 const std::string &directory) {
  Arguments kept;
  while (!arguments.empty()) {
    size_t count = parseIn(directory, arguments.take_front(1))   ? 1
                   : parseIn(directory, arguments.take_front(2)) ? 2
                                                                 : 0;
    llvm::append_range(kept, arguments.take_front(count));
    arguments = arguments.drop_front(std::max<size_t>(count, 1));
  }
  return kept;
}

static std::optional<Architecture> newestTarget(const Options &options, const Toolkit &toolkit) {
  std::optional<Architecture> newest;
  std::vector<TargetRequest> requests = options.moreTargets;
  requests.push_back(options.target);
  for (const TargetRequest &request : requests)
    if (std::optional targets = expectedToOptional(resolveTargets({.target = request}, toolkit));
        targets && !request.arch.empty())
      newest = std::max<std::optional<Architecture>>(newest, targets->back().architecture);
  return newest;
}

/// Opening a file must not run a program that a downloaded project names, or write where it says. So
/// only the options that change how a source reads or compiles are taken from a database.
static Arguments harmlessFlags(const Options &options) {
  using enum OptionGroup;
  Arguments flags;
  for (llvm::StringRef flag : options.compileFlags) {
    llvm::StringRef name = flag.split('=').first.ltrim('-');
    const Option *option = llvm::find_if(optionTable(), [&](const Option &candidate) {
      return name == (candidate.longName.empty() ? candidate.shortName : candidate.longName);
    });
    if (option != optionTable().end() && !llvm::is_contained({"compiler-options", "cpu"}, name) &&
        (llvm::is_contained({Common, Numeric, Source, Warnings, DeviceLink}, option->group) ||
         llvm::is_contained({"maxrregcount", "restrict", "disable-opt"}, name)))
      flags.push_back(flag.str());
  }
  llvm::Regex hostFlag("^-([DUI].+|isystem.+|std=.+|m[-a-z0-9=.]+|pthread|"
                       "f(openmp|no-[-a-z]+|(un)?signed-char|ms-extensions|permissive))$");
  for (const std::string &flag : options.hostCompilerFlags)
    if (hostFlag.match(flag))
      flags.push_back("-Xcompiler=" + flag);
  if (llvm::Regex("^(/usr/bin/)?(gcc|(g|c|clang|mpic)\\+\\+|mpicxx)(-[0-9]+)?$")
          .match(options.hostCompiler))
    flags.push_back("-ccbin=" + options.hostCompiler);
  return flags;
}

Recipe recipeFrom(llvm::ArrayRef<std::string> arguments, const Arguments &usersFlags,
                  const std::string &directory, llvm::StringRef path, const Toolkit &toolkit) {
  std::optional<Options> parsed = parseIn(directory, arguments);
  Options options =
      parsed ? *parsed
             : parseIn(directory, withoutRefusals(arguments, directory)).value_or(Options());
  Options users = parseIn(directory, usersFlags).value_or(Options());
  Recipe recipe = {directory, harmlessFlags(options),
                   options.language ? isCuda(*options.language) : !isPlainSource(path)};
  llvm::append_range(recipe.flags, users.compileFlags);
  std::optional<Architecture> chosen = newestTarget(users, toolkit);
  if (chosen || (chosen = newestTarget(options, toolkit)))
    recipe.flags.push_back("-arch=" + chosen->sm());
  return recipe;
}

bool isPlainSource(llvm::StringRef path) {
  return llvm::is_contained({"c", "cc", "cpp", "cxx"}, path.rsplit('.').second);
}

Arguments Translator::clangdCommand(const Recipe &recipe, const std::string &path) {
  Options options = parseIn(recipe.directory, recipe.flags).value_or(Options());
  // Translating asks the host compiler a question, and a project has few sets of these flags.
  auto [hostFlags, isNew] =
      translated.try_emplace({options.hostCompiler, options.hostCompilerFlags});
  if (isNew)
    hostFlags->second =
        expectedToOptional(translateHostFlags(options, workspace)).value_or(HostFlags());
  BuildContext build = {options, toolkit,
                        expectedToOptional(resolveTargets(options, toolkit))
                            .value_or(std::vector<DeviceTarget>{{toolkit.defaultArchitecture}}),
                        hostFlags->second};
  if (!recipe.isCuda)
    return hostCompilerArguments(build, {path, path.ends_with(".c") ? Language::C : Language::Cxx});
  // The device side sees the code under `#ifdef __CUDA_ARCH__`, and nearly all of the host's too.
  Arguments command =
      deviceClangArguments(build, build.targets.back().architecture, {path, Language::Cuda});
  // warpcc rewords or drops these two warnings, and clangd cannot.
  llvm::append_values(command, "-Wno-unknown-cuda-version", "-Wno-nvcc-compat", "-ferror-limit=0");
  return command;
}

} // namespace warpcc
