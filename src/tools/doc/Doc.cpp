#include "tools/doc/Doc.h"

#include "support/Error.h"
#include "tools/Text.h"
#include "tools/doc/Page.h"
#include "tools/doc/Search.h"

#include <llvm/ADT/StringExtras.h>

using llvm::StringRef;
namespace json = llvm::json;

namespace warpcc {
namespace {

constexpr size_t maxQueryLength = 1000;

struct Request {
  std::string query, htmlPath, cudaPath;
  bool list = false;
};

/// Any other option is itself the question, as in `warpcc doc -arch`.
llvm::Expected<Request> parseRequest(llvm::ArrayRef<std::string> args) {
  Request request;
  while (!args.empty()) {
    StringRef arg = args.consume_front();
    if (arg == "--html" && args.empty())
      return userError("'--html' needs a value: --html FILE");
    if (arg == "--html")
      request.htmlPath = args.consume_front();
    else if (arg.consume_front("--html="))
      request.htmlPath = arg;
    else if (arg.consume_front("--cuda-path="))
      request.cudaPath = arg;
    else if (arg == "--list")
      request.list = true;
    else if (arg != "--help" && arg != "-h")
      request.query += (request.query.empty() ? arg : " " + arg).str();
  }
  if (!request.query.empty() && (request.list || !request.htmlPath.empty()))
    return userError("'{0}' covers the whole reference, and takes no name",
                     request.list ? "--list" : "--html");
  if (request.query.size() > maxQueryLength)
    return userError("the question is longer than {0} characters", maxQueryLength);
  return request;
}

void printList(llvm::raw_ostream &out, llvm::ArrayRef<const Entry *> entries) {
  constexpr size_t maxNameWidth = 34;
  size_t column = 0;
  for (const Entry *entry : entries)
    column = std::max(column, std::min(entry->name.size(), maxNameWidth) + 4);
  for (const Entry *entry : entries) {
    std::string lead = ("  " + entry->name).str();
    if (lead.size() + 2 > column)
      out << std::exchange(lead, "") << '\n';
    lead.resize(column, ' ');
    printWrapped(out, lead, summaryOf(*entry), terminalWidth());
  }
}

void printOverview(llvm::raw_ostream &out, const Reference &reference) {
  out << "Usage:\n"
         "  warpcc doc NAME         a call, intrinsic, type, option or topic: cudaMemcpy, -arch\n"
         "  warpcc doc NUMBER       an error code: 700\n"
         "  warpcc doc WORDS...     search: pinned memory\n"
         "  warpcc doc --list       every name\n"
         "  warpcc doc --html FILE  the whole reference, as one page\n\nTopics:\n";
  std::vector<const Entry *> topics;
  for (const Entry &entry : reference.entries())
    if (entry.group == "Topics")
      topics.push_back(&entry);
  printList(out, topics);
}

/// Returns whether there was anything to say.
bool printAnswer(llvm::raw_ostream &out, const Reference &reference, StringRef query) {
  Answer answer = lookUp(reference, query);
  if (answer.isGuess)
    out << "Nothing is named '" << query << "'; this is the nearest.\n\n";
  for (const Entry *entry : answer.named) {
    printBold(out << (entry == answer.named.front() ? "" : "\n"), entry->name);
    StringRef header = entry->get("Header");
    out << "  (" << entry->group << (header.empty() ? "" : ", ") << header << ")\n";
    printPage(out, layOut(*entry, reference, PageParts::All), terminalWidth());
  }
  if (!answer.related.empty()) {
    printBold(out, answer.named.empty() ? "Best matches\n" : "\nSimilar names\n");
    printList(out, answer.related);
  }
  return !answer.named.empty() || !answer.related.empty();
}

json::Value jsonOf(const Reference &reference, const Toolkit &toolkit) {
  json::Array entries;
  for (const Entry &entry : reference.entries()) {
    json::Array sections;
    for (const Section &section : layOut(entry, reference, PageParts::All)) {
      json::Array blocks;
      for (const Block &block : section.blocks)
        blocks.push_back(json::Array{int(block.kind), validUtf8(block.text)});
      sections.push_back(json::Array{section.title, std::move(blocks)});
    }
    entries.push_back(json::Object{{"name", entry.name},
                                   {"also", entry.words("Also")},
                                   {"group", entry.group},
                                   {"header", entry.get("Header")},
                                   {"number", entry.get("Number")},
                                   {"keywords", entry.get("Keywords")},
                                   {"notes", entry.hasNotes},
                                   {"summary", validUtf8(summaryOf(entry))},
                                   {"sections", std::move(sections)}});
  }
  return json::Object{{"toolkit", llvm::formatv("{0}.{1}", toolkit.major, toolkit.minor)},
                      {"entries", std::move(entries)}};
}

} // namespace

llvm::Expected<int> runDoc(llvm::ArrayRef<std::string> args) {
  Request request;
  std::unique_ptr<Workspace> workspace;
  Toolkit toolkit;
  Reference reference;
  if (llvm::Error error = parseRequest(args).moveInto(request))
    return error;
  if (llvm::Error error = Workspace::create().moveInto(workspace))
    return error;
  if (llvm::Error error = findToolkit({.cudaPath = request.cudaPath}, *workspace).moveInto(toolkit))
    return error;
  if (llvm::Error error = Reference::load(toolkit).moveInto(reference))
    return error;

  if (!request.htmlPath.empty()) {
    std::string page;
    if (llvm::Error error =
            pageWithData("doc/page.html", jsonOf(reference, toolkit)).moveInto(page))
      return error;
    if (llvm::Error error = workspace->write(request.htmlPath, page))
      return error;
    return 0;
  }
  llvm::raw_fd_ostream &out = llvm::outs();
  out.enable_colors(out.has_colors());
  if (request.list)
    for (const Entry &entry : reference.entries())
      out << entry.name << '\n';
  else if (request.query.empty())
    printOverview(out, reference);
  else if (!printAnswer(out, reference, request.query))
    return userError("nothing matches '{0}'; 'warpcc doc' lists the topics", request.query);
  return 0;
}

} // namespace warpcc
