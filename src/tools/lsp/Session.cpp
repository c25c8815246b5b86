#include "tools/lsp/Session.h"

#include "tools/Text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

using llvm::StringRef;
using namespace std::chrono_literals;
namespace json = llvm::json;

namespace warpcc {
namespace {

constexpr auto pauseInTyping = 500ms;

std::string pathOf(StringRef uri) {
  std::string path;
  if (!uri.consume_front("file:"))
    return path;
  if (uri.consume_front("//"))
    uri = uri.substr(uri.find('/'));
  while (!uri.empty())
    if (uint8_t byte = 0;
        uri.size() > 2 && uri[0] == '%' && llvm::tryGetHexFromNibbles(uri[1], uri[2], byte)) {
      path += char(byte);
      uri = uri.drop_front(3);
    } else {
      path += uri.front();
      uri = uri.drop_front();
    }
  return path;
}

std::string idOf(json::Object &message) {
  return message.get("id") ? llvm::formatv("{0}", *message.get("id")).str() : "";
}

json::Object notification(StringRef method, json::Object params) {
  return json::Object{{"method", method}, {"params", std::move(params)}};
}

json::Object &objectAt(json::Object &parent, StringRef key) {
  if (!parent.getObject(key))
    parent[key] = json::Object();
  return *parent.getObject(key);
}

/// Notes go after clangd's heading, since NVIDIA's comment under it can fill a screen.
void addToHover(json::Value &result, const std::string &markdown) {
  if (!result.getAsObject())
    result = json::Object();
  json::Object &contents = objectAt(*result.getAsObject(), "contents");
  auto [heading, rest] = stringAt(contents, {"value"}).split('\n');
  contents["value"] = (heading + "\n" + markdown + (rest.empty() ? "" : "\n") + rest).str();
  contents.try_emplace("kind", "markdown");
}

} // namespace

Session::Session(const Toolkit &toolkit, Project project, Reference reference, Workspace &workspace,
                 MessageWriter &editor, MessageWriter &clangd)
    : toolkit(toolkit), project(std::move(project)), reference(std::move(reference)),
      workspace(workspace), editor(editor), clangd(clangd), builder(workspace) {}

void Session::initialize(json::Object &message) {
  json::Object &params = objectAt(message, "params"), &client = objectAt(params, "capabilities");
  // Positions stay in the protocol's default unit.
  client.erase("offsetEncoding");
  objectAt(client, "general").erase("positionEncodings");
  // Notes then travel inside their error, and go if it goes.
  objectAt(objectAt(client, "textDocument"), "publishDiagnostics")["relatedInformation"] = true;
  // For plain C++ that no database names.
  objectAt(params, "initializationOptions")
      .try_emplace("fallbackFlags", json::Array{"-isystem", toolkit.includeDirectory(), "-isystem",
                                                toolkit.includeDirectory() + "/cccl"});
  amendments[idOf(message)] = [](json::Value &result) {
    if (!result.getAsObject())
      return;
    json::Object &server = objectAt(*result.getAsObject(), "capabilities");
    server["codeLensProvider"] = json::Object{{"resolveProvider", false}};
    constexpr int wholeText = 1;
    objectAt(server, "textDocumentSync")["change"] = wholeText;
  };
}

void Session::tellClangd(const std::map<std::string, Recipe> &recipes) {
  json::Object commands;
  for (const auto &[path, recipe] : recipes)
    commands[validUtf8(path)] = json::Object{
        {"workingDirectory", validUtf8(recipe.directory)},
        {"compilationCommand",
         json::Array(llvm::map_range(translator.clangdCommand(recipe, path), validUtf8))}};
  if (!commands.empty())
    clangd.post(notification("workspace/didChangeConfiguration",
                             json::Object{{"settings", json::Object{{"compilationDatabaseChanges",
                                                                     std::move(commands)}}}}));
}

void Session::refreshRecipes(const std::string &uri) {
  Document &document = documents[uri];
  // Every recipe is sent, so that clangd's index covers the files that are not open.
  if (auto changed = project.refresh(document.path))
    tellClangd(*changed);
  else
    editor.post(notification(
        "window/showMessage",
        json::Object{{"type", 2}, {"message", validUtf8(toString(changed.takeError()))}}));

  std::optional<Recipe> recipe = project.recipeFor(document.path, document.text);
  if (!recipe || recipe == document.alone)
    return;
  document.recipe = document.alone = recipe;
  tellClangd({{document.path, *recipe}});
  std::optional<Project::Includer> includer = project.includerOf(document.path);
  std::string opening = llvm::formatv("{0}/opening-{1}.h", workspace.directory(), ++revisions);
  if (!includer || llvm::errorToBool(workspace.write(opening, includer->opening)))
    return;
  document.withContext = recipe;
  llvm::append_values(document.withContext->flags, "-I",
                      llvm::sys::path::parent_path(includer->path).str(), "-include", opening);
}

void Session::compile(const std::string &uri, std::chrono::milliseconds delay) {
  Document &document = documents[uri];
  if (document.isCompiled())
    builder.submit({document.path, document.text, *document.recipe, document.withContext,
                    std::chrono::steady_clock::now() + delay,
                    [this, uri, revision = document.revision](Verdict verdict) {
                      takeVerdict(uri, revision, std::move(verdict));
                    }});
}

void Session::takeVerdict(const std::string &uri, unsigned revision, Verdict verdict) {
  std::lock_guard lock(mutex);
  auto found = documents.find(uri);
  if (found == documents.end())
    return;
  Document &document = found->second;
  if (verdict.needsContext && document.withContext) {
    document.recipe = document.withContext;
    document.fromClangd.reset();
    tellClangd({{document.path, *document.recipe}});
  }
  if (verdict.isAccepted || verdict.needsContext)
    document.withContext.reset();
  document.verdict = std::move(verdict);
  document.judgedRevision = revision;
  publish(document);
  if (document.isJudged())
    answerLenses(document, document.lenses());
}

void Session::publish(Document &document) {
  if (std::optional<json::Object> diagnostics = document.diagnostics())
    editor.post(notification("textDocument/publishDiagnostics", std::move(*diagnostics)));
}

void Session::answerLenses(Document &document, const json::Array &lenses) {
  for (json::Value &id : std::exchange(document.lensRequests, {}))
    editor.post(json::Object{{"id", std::move(id)}, {"result", json::Array(lenses)}});
}

void Session::fromEditor(json::Object message) {
  std::lock_guard lock(mutex);
  StringRef method = stringAt(message, {"method"});
  std::string uri = stringAt(message, {"params", "textDocument", "uri"}).str();
  auto found = documents.find(uri);
  Document *document = found == documents.end() ? nullptr : &found->second;

  if (method == "initialize") {
    initialize(message);
  } else if (method == "textDocument/didOpen" && !pathOf(uri).empty()) {
    documents[uri] = {pathOf(uri), stringAt(message, {"params", "textDocument", "text"}).str(),
                      ++revisions};
    refreshRecipes(uri);
    compile(uri, 0ms);
  } else if (method == "textDocument/didChange" && document) {
    json::Array *changes = objectAt(message, "params").getArray("contentChanges");
    if (changes && !changes->empty() && changes->back().getAsObject())
      document->text = stringAt(*changes->back().getAsObject(), {"text"});
    document->revision = ++revisions;
    compile(uri, pauseInTyping);
  } else if (method == "textDocument/didSave" && document) {
    // The build may have changed, or this may be a header of another open file.
    for (auto &[other, open] : documents) {
      refreshRecipes(other);
      open.revision = ++revisions;
      compile(other, other == uri ? 0ms : pauseInTyping);
    }
  } else if (method == "textDocument/didClose" && document) {
    answerLenses(*document, {});
    documents.erase(found);
  } else if (method == "textDocument/hover" && document) {
    std::string markdown =
        document->hover(integerAt(message, {"params", "position", "line"}),
                        integerAt(message, {"params", "position", "character"}), reference);
    if (!markdown.empty())
      amendments[idOf(message)] = [markdown](json::Value &result) { addToHover(result, markdown); };
  } else if (method == "textDocument/codeLens") {
    Document unknown, &target = document ? *document : unknown;
    target.lensRequests.push_back(message["id"]);
    if (target.isJudged() || !target.isCompiled())
      answerLenses(target, target.isJudged() ? target.lenses() : json::Array());
    return;
  }
  clangd.post(std::move(message));
}

void Session::fromClangd(json::Object message) {
  std::lock_guard lock(mutex);
  StringRef method = stringAt(message, {"method"});
  if (method == "textDocument/publishDiagnostics") {
    // clangd may escape the path differently from the editor.
    std::string path = pathOf(stringAt(message, {"params", "uri"}));
    for (auto &[uri, document] : documents)
      if (document.path == path) {
        document.fromClangd = std::move(objectAt(message, "params"));
        return publish(document);
      }
  } else if (method.empty()) {
    if (auto amendment = amendments.extract(idOf(message)); amendment && message.get("result"))
      amendment.mapped()(*message.get("result"));
  }
  editor.post(std::move(message));
}

} // namespace warpcc
