#pragma once

#include "tools/lsp/Recipe.h"
#include "tools/report/Model.h"

#include <chrono>
#include <condition_variable>
#include <functional>

namespace warpcc {

/// What warpcc itself makes of one version of a document.
struct Verdict {
  bool isAccepted = false;
  /// The document reads better after the opening of the file that includes it.
  bool needsContext = false;
  /// In these, and in `errors`, the document's own places have no file name.
  std::vector<KernelReport> kernels;
  std::vector<std::pair<Place, std::string>> errors;
};

/// Compiles documents in the background, one at a time, by running `warpcc report`. A process of its
/// own keeps half-typed code from taking the server down.
class Builder {
public:
  struct Job {
    std::string path, text;
    Recipe recipe;
    /// The recipe to try if that one fails.
    std::optional<Recipe> withContext;
    std::chrono::steady_clock::time_point start;
    std::function<void(Verdict)> onDone;
  };

  explicit Builder(Workspace &workspace);
  ~Builder();

  /// Replaces any job for that file which has not started.
  void submit(Job job);

private:
  void work();
  Verdict build(const Job &job, const Recipe &recipe);

  Workspace &workspace;
  std::mutex mutex;
  std::condition_variable wake;
  std::map<std::string, Job> waiting;
  pid_t child = 0;
  bool isStopping = false;
  std::thread worker;
};

} // namespace warpcc
