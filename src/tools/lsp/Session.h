#pragma once

#include "tools/lsp/Channel.h"
#include "tools/lsp/Document.h"
#include "tools/lsp/Project.h"

namespace warpcc {

/// Stands between an editor and clangd. Messages pass through unchanged, except that clangd is told
/// how to read each CUDA file, and its diagnostics, hovers and capabilities are added to.
class Session {
public:
  Session(const Toolkit &toolkit, Project project, Reference reference, Workspace &workspace,
          MessageWriter &editor, MessageWriter &clangd);

  void fromEditor(llvm::json::Object message);
  void fromClangd(llvm::json::Object message);

private:
  void initialize(llvm::json::Object &message);
  void refreshRecipes(const std::string &uri);
  void tellClangd(const std::map<std::string, Recipe> &recipes);
  void compile(const std::string &uri, std::chrono::milliseconds delay);
  void takeVerdict(const std::string &uri, unsigned revision, Verdict verdict);
  void publish(Document &document);
  void answerLenses(Document &document, const llvm::json::Array &lenses);

  const Toolkit &toolkit;
  Project project;
  Reference reference;
  Workspace &workspace;
  MessageWriter &editor, &clangd;
  Translator translator{toolkit, workspace};

  std::mutex mutex;
  std::map<std::string, Document> documents;
  unsigned revisions = 0;
  /// What to do to the results of requests that clangd is working on, by their ids.
  std::map<std::string, std::function<void(llvm::json::Value &)>> amendments;
  /// Last, so that its thread ends first.
  Builder builder;
};

} // namespace warpcc
