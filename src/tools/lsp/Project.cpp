#include "tools/lsp/Project.h"

#include "driver/OptionHandlers.h"
#include "support/Error.h"
#include "tools/Text.h"
#include "tools/lsp/Channel.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace json = llvm::json;
namespace path = llvm::sys::path;

namespace warpcc {
namespace {

/// An editor and a build may reach one file through different symbolic links.
std::string resolved(StringRef directory, StringRef file) {
  llvm::SmallString<128> full(file), real;
  path::make_absolute(directory, full);
  return std::string(fs::real_path(full, real) ? full : real);
}

Arguments wordsOf(json::Object &entry) {
  Arguments words;
  if (const json::Array *arguments = entry.getArray("arguments")) {
    for (const json::Value &word : *arguments)
      words.emplace_back(word.getAsString().value_or(""));
  } else {
    effect::appendWords(words, stringAt(entry, {"command"}));
  }
  return words;
}

/// The compiler may stand behind a launcher, such as ccache.
bool runsNvcc(llvm::ArrayRef<std::string> words) {
  return llvm::any_of(words.take_front(2), [](StringRef word) {
    return llvm::is_contained({"nvcc", "warpcc", "nvcc_wrapper"}, path::filename(word));
  });
}

/// Where the `.clangd` file in `directory` says that the database is, if it does.
std::string configuredDirectory(StringRef directory) {
  std::string settings =
      llvm::expectedToOptional(readFile((directory + "/.clangd").str())).value_or("");
  llvm::SmallVector<StringRef> match;
  llvm::Regex setting("^[^#]*CompilationDatabase:([^#,}]+)", llvm::Regex::Newline);
  return setting.match(settings, &match) ? resolved(directory, match[1].trim(" \t\r\"'")) : "";
}

size_t commonLength(StringRef a, StringRef b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

} // namespace

Project::Project(const Toolkit &toolkit, Arguments flags, std::string databaseDirectory)
    : toolkit(toolkit), flags(std::move(flags)), databaseDirectory(std::move(databaseDirectory)) {}

/// Looks where clangd does.
std::string Project::databaseFor(StringRef file) const {
  if (!databaseDirectory.empty())
    return databaseDirectory + "/compile_commands.json";
  for (StringRef directory = path::parent_path(file); !directory.empty();
       directory = path::parent_path(directory))
    for (const std::string &place :
         {configuredDirectory(directory), directory.str(), (directory + "/build").str()})
      if (!place.empty() && fs::exists(place + "/compile_commands.json"))
        return place + "/compile_commands.json";
  return "";
}

llvm::Expected<std::map<std::string, Recipe>> Project::refresh(StringRef file) {
  std::map<std::string, Recipe> changed;
  std::string database = databaseFor(file);
  fs::file_status status;
  if (fs::status(database, status) ||
      std::exchange(databases[database], status.getLastModificationTime()) ==
          status.getLastModificationTime())
    return changed;
  llvm::Expected<json::Value> entries = readJson(database);
  if (!entries)
    return entries.takeError();
  if (!entries->getAsArray())
    return userError("'{0}' is not a list of compile commands", database);

  for (json::Value &value : *entries->getAsArray()) {
    json::Object *entry = value.getAsObject();
    if (!entry)
      continue;
    std::string directory = resolved(path::parent_path(database), stringAt(*entry, {"directory"}));
    std::string source = resolved(directory, stringAt(*entry, {"file"}));
    Arguments words = wordsOf(*entry);
    if (!runsNvcc(words) && !source.ends_with(".cu"))
      continue;
    // The build directory may be gone, with the sources still there.
    Recipe recipe = recipeFrom(
        words, flags, fs::is_directory(directory) ? directory : path::parent_path(source).str(),
        source, toolkit);
    if (std::exchange(recipes[source], recipe) != recipe)
      changed[source] = recipe;
  }
  return changed;
}

std::optional<Project::Includer> Project::includerOf(const std::string &file) const {
  if (recipes.contains(resolved("", file)))
    return std::nullopt;
  std::set<std::string> sources;
  for (const auto &[source, recipe] : recipes)
    if (recipe.isCuda)
      sources.insert(source);
  for (StringRef directory :
       {path::parent_path(file), path::parent_path(path::parent_path(file))}) {
    std::error_code failure;
    for (fs::directory_iterator beside(directory, failure), end; !failure && beside != end;
         beside.increment(failure))
      if (beside->path().ends_with(".cu") && beside->path() != file)
        sources.insert(beside->path());
  }

  llvm::Regex directive("^[ \t]*#[ \t]*include[ \t]*[\"<](.*/)?" +
                            llvm::Regex::escape(path::filename(file)) + "[\">]",
                        llvm::Regex::Newline);
  std::optional<Includer> nearest;
  for (const std::string &source : sources) {
    if (nearest && commonLength(source, file) <= commonLength(nearest->path, file))
      continue;
    std::string text = llvm::expectedToOptional(readFile(source)).value_or("");
    if (llvm::SmallVector<StringRef> match;
        StringRef(text).contains(path::filename(file)) && directive.match(text, &match))
      nearest = {source, text.substr(0, match[0].data() - text.data())};
  }
  return nearest;
}

std::optional<Recipe> Project::recipeFor(const std::string &file, StringRef text) const {
  std::string real = resolved("", file);
  if (auto own = recipes.find(real); own != recipes.end())
    return own->second;
  if (isPlainSource(file))
    return std::nullopt;
  std::optional<Includer> includer = includerOf(file);
  if (!includer && !llvm::is_contained({".cu", ".cuh"}, path::extension(file)) &&
      !llvm::Regex("__(global|device|shared|host)__").match(text))
    return std::nullopt;

  // A file that the build does not name is read as its includer is, or else its nearest neighbour.
  StringRef like = includer ? includer->path : real;
  const std::pair<const std::string, Recipe> *nearest = nullptr;
  for (const auto &entry : recipes)
    if (entry.second.isCuda &&
        (!nearest || commonLength(entry.first, like) > commonLength(nearest->first, like)))
      nearest = &entry;
  if (nearest && !databaseFor(file).empty())
    return nearest->second;
  return recipeFrom({}, flags, path::parent_path(file).str(), file, toolkit);
}

} // namespace warpcc
