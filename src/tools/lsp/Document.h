#pragma once

#include "tools/doc/Reference.h"
#include "tools/lsp/Builder.h"

#include <llvm/Support/JSON.h>

namespace warpcc {

/// A file that is open in the editor, with what clangd and warpcc each say about it.
struct Document {
  std::string path, text;
  /// Counts changes. The editor's own versions are optional, and restart when a file is reopened.
  unsigned revision = 0;
  /// The one in use, and the one that the project gives.
  std::optional<Recipe> recipe, alone;
  /// For a file that another includes, until it is known whether it stands alone.
  std::optional<Recipe> withContext;

  std::optional<Verdict> verdict;
  unsigned judgedRevision = 0;
  /// clangd's latest `publishDiagnostics`.
  std::optional<llvm::json::Object> fromClangd;
  /// Errors of clangd's in code that warpcc accepted.
  std::set<std::string> overruled;
  /// Requests for code lenses, to be answered when there is a verdict.
  std::vector<llvm::json::Value> lensRequests;

  bool isCompiled() const { return recipe && recipe->isCuda; }
  bool isJudged() const { return verdict && judgedRevision == revision; }

  /// The diagnostics to show now, or nothing while they would mislead.
  std::optional<llvm::json::Object> diagnostics();

  /// A line above each kernel.
  llvm::json::Array lenses() const;

  /// Markdown to add to clangd's hover, or nothing. `character` counts UTF-16 units.
  std::string hover(int64_t line, int64_t character, const Reference &reference) const;
};

} // namespace warpcc
