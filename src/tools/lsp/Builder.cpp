#include "tools/lsp/Builder.h"

#include "support/Resources.h"
#include "support/Spawn.h"
#include "tools/Text.h"
#include "tools/report/Json.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <fcntl.h>
#include <unistd.h>

#include <csignal>

using llvm::expectedToOptional;
using llvm::StringRef;

namespace warpcc {

Builder::Builder(Workspace &workspace) : workspace(workspace), worker([this] { work(); }) {}

Builder::~Builder() {
  {
    std::lock_guard lock(mutex);
    isStopping = true;
    if (child)
      kill(child, SIGTERM);
  }
  wake.notify_one();
  worker.join();
}

void Builder::submit(Job job) {
  std::lock_guard lock(mutex);
  Job &slot = waiting[job.path];
  slot = std::move(job);
  wake.notify_one();
}

void Builder::work() {
  std::unique_lock lock(mutex);
  while (!isStopping) {
    auto next = std::ranges::min_element(waiting, {}, [](auto &job) { return job.second.start; });
    if (next == waiting.end()) {
      wake.wait(lock);
    } else if (auto start = next->second.start; start > std::chrono::steady_clock::now()) {
      wake.wait_until(lock, start);
    } else {
      Job job = std::move(waiting.extract(next).mapped());
      lock.unlock();
      Verdict verdict = build(job, job.recipe);
      if (!verdict.isAccepted && job.withContext)
        if (Verdict second = build(job, *job.withContext);
            second.isAccepted || second.errors.size() < verdict.errors.size()) {
          verdict = std::move(second);
          verdict.needsContext = true;
        }
      job.onDone(std::move(verdict));
      lock.lock();
    }
  }
}

/// An error in a header is put at the document's `#include`.
static void readErrors(StringRef log, const std::string &source, Verdict &verdict) {
  llvm::Regex located("^(.+):([0-9]+):[0-9]+: (fatal )?error: (.*)");
  Place inclusion;
  for (StringRef line : llvm::split(log, '\n')) {
    llvm::SmallVector<StringRef> parts;
    if (line.consume_front("In file included from " + source + ":")) {
      line.consumeInteger(10, inclusion.line);
    } else if (line.starts_with("ptxas") && line.contains("error")) {
      verdict.errors.emplace_back(Place(), validUtf8(line));
    } else if (Place place; located.match(line, &parts) && parts[1] == source) {
      llvm::to_integer(parts[2], place.line);
      verdict.errors.emplace_back(place, validUtf8(parts[4]));
    } else if (!parts.empty() && inclusion.line > 0) {
      verdict.errors.emplace_back(inclusion, validUtf8(line));
    }
  }
}

Verdict Builder::build(const Job &job, const Recipe &recipe) {
  // The text may be unsaved, so a copy is compiled, and its headers are found beside the original.
  std::string prefix = workspace.directory().str() + "/warpcc-document";
  std::string source = prefix + ".cu", output = prefix + ".json", log = prefix + ".log";
  Arguments command = {executablePath(), "report", "--json", "-o", output};
  llvm::append_values(command, "-I", llvm::sys::path::parent_path(job.path).str());
  llvm::append_range(command, recipe.flags);
  command.push_back(source);

  Verdict verdict;
  if (llvm::errorToBool(workspace.write(source, job.text)))
    return verdict;
  std::unique_lock lock(mutex);
  if (isStopping)
    return verdict;
  int messages = open(log.c_str(), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
  pid_t started = child =
      expectedToOptional(spawn({command}, {messages, messages, messages}, recipe.directory))
          .value_or(0);
  close(messages);
  lock.unlock();
  verdict.isAccepted = started && waitFor(started) == 0;
  lock.lock();
  child = 0;

  if (!verdict.isAccepted)
    readErrors(expectedToOptional(readFile(log)).value_or(""), source, verdict);
  else
    verdict.kernels = expectedToOptional(readReport(output)).value_or(verdict.kernels);
  auto localize = [&](Place &place) {
    if (place.file.ends_with("/warpcc-document.cu"))
      place.file.clear();
  };
  for (KernelReport &kernel : verdict.kernels) {
    localize(kernel.place);
    for (Finding &finding : kernel.findings)
      localize(finding.place);
  }
  return verdict;
}

} // namespace warpcc
