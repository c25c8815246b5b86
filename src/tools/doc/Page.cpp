#include "tools/doc/Page.h"

#include "tools/Text.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/WithColor.h>

using llvm::StringRef;

namespace warpcc {
namespace {

std::vector<Block> blocksOf(StringRef text) {
  std::vector<Block> blocks;
  bool afterGap = true;
  for (StringRef line : llvm::split(text, '\n')) {
    line.consume_front("  ");
    if (line.trim().empty()) {
      afterGap = true;
      continue;
    }
    bool inCode = !blocks.empty() && blocks.back().kind == Block::Code;
    if (line.starts_with("    ") && (afterGap || inCode)) {
      if (!inCode)
        blocks.push_back({Block::Code});
      blocks.back().text += ((!inCode ? "" : afterGap ? "\n\n" : "\n") + line.drop_front(4)).str();
    } else if (line.consume_front("- ")) {
      blocks.push_back({Block::Item, line.str()});
    } else if (afterGap || inCode) {
      blocks.push_back({Block::Paragraph, line.trim().str()});
    } else {
      blocks.back().text += (" " + line.trim()).str();
    }
    afterGap = false;
  }
  return blocks;
}

std::string oneLine(StringRef text) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(text, words);
  return llvm::join(words, " ");
}

Block namedItem(StringRef name, StringRef text) {
  return {Block::Item, ("`" + name + (text.trim().empty() ? "`" : "`: ") + oneLine(text)).str()};
}

class Layout {
public:
  Layout(const Entry &entry, const Reference &reference) : entry(entry), reference(reference) {}

  std::vector<Section> run(PageParts parts) {
    bool isWhole = parts == PageParts::All;
    if (isWhole)
      addSignatures();
    addFields("", entry.get("Summary").empty() ? "Brief" : "Summary");
    addFields("", "Text");
    if (StringRef message = entry.get("Message"); !message.empty())
      add("", {Block::Paragraph, ("`cudaGetErrorString` gives \"" + message + "\".").str()});
    for (const Field &field : entry.all("Section"))
      for (Block &block : blocksOf(field.text))
        add(field.subject, std::move(block));
    for (auto [key, title] : {std::pair("Was", "What it was"),
                              {"Today", "What to use today"},
                              {"Before", "Preconditions"},
                              {"After", "Postconditions"},
                              {"Effects", "Side effects"},
                              {"Blocks", "Blocks the host"},
                              {"Order", "Stream order"},
                              {"Cause", "Usual cause"},
                              {"Fix", "What to do"}})
      addFields(title, key);
    addErrors();
    addFields("Example", "Example");
    if (isWhole) {
      addHeaderText();
      addLinks();
    }
    return std::move(page);
  }

private:
  void add(StringRef title, Block block) {
    if (page.empty() || page.back().title != title)
      page.push_back({title.str()});
    page.back().blocks.push_back(std::move(block));
  }

  void addFields(StringRef title, StringRef key) {
    for (const Field &field : entry.all(key))
      if (!field.subject.empty())
        add(title, namedItem(field.subject, field.text));
      else
        for (Block &block : blocksOf(field.text))
          add(title, std::move(block));
  }

  void addSignatures() {
    auto texts = llvm::map_range(entry.all("Signature"), [](auto &field) { return field.text; });
    if (!texts.empty())
      add("", {Block::Code, llvm::join(texts, "\n")});
  }

  bool hasContract() const { return !entry.get("Blocks").empty(); }

  /// The call's own causes, then the general cause of any other code that its header lists.
  void addErrors() {
    llvm::SetVector<StringRef> listed;
    for (const Field &field : entry.fields)
      if (field.key == "Error" || field.key == "Rare") {
        listed.insert(field.subject);
        add("Errors", namedItem(field.subject, field.text));
      }
    if (!hasContract())
      return;
    for (StringRef word : entry.words("Returns"))
      if (const Entry *code = reference.find(word);
          code && !llvm::is_contained({"", "0"}, code->get("Number")) && listed.insert(code->name))
        add("Errors", namedItem(code->name, code->get("Cause").empty() ? summaryOf(*code)
                                                                       : code->get("Cause").str()));
    if (entry.name.starts_with("cuda") && !listed.empty())
      add("Errors",
          {Block::Paragraph, "Any call can also fail because the runtime cannot start, or "
                             "because an earlier kernel faulted: see `errors`."});
  }

  void addHeaderText() {
    addFields("Deprecated", "Deprecated");
    addFields(entry.hasNotes ? ("From " + entry.get("Header")).str() : "", "Description");
    addFields("Parameters", "Parameter");
    addFields("Members", "Member");
    if (!hasContract() || entry.all("Error").empty())
      addFields("Returns", "Returns");
  }

  void addLinks() {
    std::vector<StringRef> names = entry.words(entry.get("See").empty() ? "Related" : "See");
    llvm::append_range(names, entry.words("Enumeration"));
    llvm::SetVector<StringRef> known;
    for (StringRef name : names)
      if (const Entry *other = reference.find(name); other && other != &entry)
        known.insert(name);
    if (!known.empty())
      add("See also", {Block::Paragraph, "`" + llvm::join(known, "`, `") + "`"});
  }

  const Entry &entry;
  const Reference &reference;
  std::vector<Section> page;
};

} // namespace

std::vector<Section> layOut(const Entry &entry, const Reference &reference, PageParts parts) {
  return Layout(entry, reference).run(parts);
}

std::string summaryOf(const Entry &entry) {
  for (StringRef key : {"Summary", "Brief", "Message", "Cause", "Description"})
    if (std::string text = oneLine(entry.get(key)); !text.empty())
      return text.substr(0, std::min(text.find(". "), text.size() - 1) + 1);
  return "";
}

void printPage(llvm::raw_ostream &out, llvm::ArrayRef<Section> page, size_t width) {
  for (const Section &section : page) {
    if (!section.title.empty())
      printBold(out << '\n', section.title + "\n");
    for (const Block &block : section.blocks) {
      bool continuesList = &block != section.blocks.data() && block.kind == Block::Item;
      if (section.title.empty() ? !continuesList
                                : &block != section.blocks.data() && !continuesList)
        out << '\n';
      if (block.kind != Block::Code)
        printWrapped(out, block.kind == Block::Item ? "  - " : "  ", block.text, width);
      else
        for (StringRef line : llvm::split(block.text, '\n'))
          if (line.size() + 4 <= width || &block != page.front().blocks.data())
            out << (line.empty() ? "" : "    ") << line << '\n';
          else
            printWrapped(out, "    ", line, width, /*hanging=*/4);
    }
  }
}

std::string markdownOf(llvm::ArrayRef<Section> page) {
  std::string text;
  for (const Section &section : page) {
    if (!section.title.empty())
      text += "\n**" + section.title + "**\n";
    for (const Block &block : section.blocks)
      text += block.kind == Block::Code   ? "\n```cpp\n" + block.text + "\n```\n"
              : block.kind == Block::Item ? "- " + block.text + "\n"
                                          : "\n" + block.text + "\n";
  }
  return text;
}

} // namespace warpcc
