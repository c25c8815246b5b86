#include "tools/doc/Reference.h"

#include "driver/Help.h"
#include "driver/OptionTable.h"
#include "support/Error.h"
#include "support/Resources.h"
#include "tools/Tools.h"
#include "tools/doc/HeaderDigest.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

using llvm::StringRef;

namespace warpcc {

StringRef Entry::get(StringRef key) const {
  auto matches = all(key);
  return matches.empty() ? "" : matches.begin()->text;
}

std::vector<StringRef> Entry::words(StringRef key) const {
  llvm::SmallVector<StringRef> found;
  for (const Field &field : all(key))
    llvm::SplitString(field.text, found, " \n,`");
  return {found.begin(), found.end()};
}

void writeField(llvm::raw_ostream &out, const llvm::Twine &label, StringRef text) {
  if (text.empty())
    return;
  // Code at the start keeps its indentation only on a line of its own.
  out << label << (text.starts_with(" ") ? ":\n  " : ": ");
  llvm::interleave(llvm::split(text, '\n'), out, "\n  ");
  out << '\n';
}

/// A line with the indented and empty lines under it.
static StringRef takeItem(StringRef &text) {
  size_t end = text.find('\n');
  while (end < text.size() - 1 && llvm::isSpace(text[end + 1]))
    end = text.find('\n', end + 1);
  StringRef item = text.substr(0, end);
  text = text.substr(item.size() + 1);
  return item.rtrim();
}

void Reference::add(std::string source, bool isNotes) {
  StringRef text = *texts.emplace_back(std::make_unique<std::string>(std::move(source))), group;
  llvm::SmallVector<size_t> current;
  while (!text.empty()) {
    StringRef item = takeItem(text);
    if (item.consume_front("= ")) {
      group = item;
    } else if (item.consume_front("# ")) {
      llvm::SmallVector<StringRef> names;
      llvm::SplitString(item, names);
      current.clear();
      for (StringRef name : names) {
        auto [place, isNew] = byName.try_emplace(name, list.size());
        if (isNew)
          list.push_back({name, group});
        list[place->second].hasNotes |= isNotes;
        current.push_back(place->second);
      }
    } else if (!current.empty()) {
      auto [label, body] = item.split(':');
      auto [key, subject] = label.split(' ');
      for (size_t index : current)
        list[index].fields.push_back({key, subject, body.ltrim(' ')});
      if (key == "Also")
        for (StringRef alias : list[current.front()].words(key))
          byAlias.try_emplace(alias, current.front());
    }
  }
}

const Entry *Reference::find(StringRef name) const {
  for (const auto *names : {&byName, &byAlias})
    if (auto found = names->find(name); found != names->end())
      return &list[found->second];
  return nullptr;
}

static std::string describeWarpcc() {
  std::string text = "= warpcc options\n";
  llvm::raw_string_ostream out(text);
  for (const Option &option : optionTable()) {
    Arguments names = spellings(option);
    out << "# " << names.front() << '\n';
    writeField(out, "Also", option.longName.empty() ? "" : names.back());
    writeField(out, "Signature", usage(option));
    bool hasEffect = option.group < OptionGroup::Ignored;
    writeField(out, "Summary",
               (hasEffect ? option.help : title(option.group) + ": " + option.help).str());
    if (option.longName == "disable-opt")
      for (const OptimizationInfo &optimization : allOptimizations())
        writeField(out, "Member " + optimization.name, optimization.summary);
  }
  out << "= warpcc commands\n";
  for (const Tool &tool : allTools()) {
    out << "# " << tool.name << '\n';
    writeField(out, "Signature", ("warpcc " + tool.name + " " + tool.arguments).str());
    writeField(out, "Summary", tool.summary);
  }
  return text;
}

llvm::Expected<Reference> Reference::load(const Toolkit &toolkit) {
  Reference reference;
  auto digest = loadHeaderDigest(toolkit);
  if (!digest)
    return digest.takeError();
  reference.add(std::move(*digest), /*isNotes=*/false);
  reference.add(describeWarpcc(), /*isNotes=*/true);

  std::string directory = resourcePath("doc/notes");
  std::set<std::string> paths;
  std::error_code failure;
  for (llvm::sys::fs::directory_iterator file(directory, failure), end; !failure && file != end;
       file.increment(failure))
    paths.insert(file->path());
  if (failure)
    return userError("cannot read '{0}': {1}", directory, failure.message());
  for (const std::string &path : paths) {
    llvm::Expected<std::string> notes = readFile(path);
    if (!notes)
      return notes.takeError();
    reference.add(std::move(*notes), /*isNotes=*/true);
  }
  return reference;
}

} // namespace warpcc
