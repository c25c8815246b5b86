#include "tools/Cache.h"

#include "driver/OptionParser.h"
#include "driver/Planner.h"
#include "frontend/TranslationUnit.h"
#include "frontend/cache/HeaderCache.h"
#include "frontend/cache/Outcomes.h"
#include "support/Error.h"
#include "support/Llvm.h"
#include "support/Parallel.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Threading.h>

using llvm::Error;
using llvm::StringRef;

namespace warpcc {
namespace {

using cache::HeaderCache;
using cache::Store;

constexpr StringRef cacheUsage = R"(Usage:
  warpcc cache warm [OPTIONS]          Cache the common headers for compiles with these options
  warpcc cache warm [OPTIONS] FILE...  Cache what these CUDA sources include
  warpcc cache fill                    Cache now what compiles have missed so far
  warpcc cache stats                   Show the size, the hits and the reasons for misses
  warpcc cache clear                   Empty the cache
)";

// Those that others build on come first. The slow ones are spread out, to keep all threads busy.
constexpr StringRef commonHeaders[] = {"string",
                                       "istream",
                                       "cuda_fp16.h",
                                       "cuda_bf16.h",
                                       "thrust/device_vector.h",
                                       "cub/cub.cuh",
                                       "cooperative_groups.h",
                                       "algorithm",
                                       "array",
                                       "atomic",
                                       "chrono",
                                       "complex",
                                       "cstdint",
                                       "cublas_v2.h",
                                       "cuda.h",
                                       "curand_kernel.h",
                                       "fstream",
                                       "functional",
                                       "iomanip",
                                       "iostream",
                                       "iterator",
                                       "list",
                                       "map",
                                       "memory",
                                       "numeric",
                                       "queue",
                                       "random",
                                       "set",
                                       "sstream",
                                       "stdexcept",
                                       "thread",
                                       "tuple",
                                       "unordered_map",
                                       "unordered_set",
                                       "utility",
                                       "vector",
                                       "mma.h",
                                       "thrust/execution_policy.h",
                                       "thrust/host_vector.h",
                                       "thrust/sort.h"};

/// The arguments of a `TranslationUnit`.
struct Side {
  Arguments arguments, hostArguments;
};

/// Each side of each CUDA source.
llvm::Expected<std::vector<Side>> planSides(const Options &options, Workspace &workspace,
                                            const Store &store) {
  llvm::Expected<Toolkit> toolkit = findToolkit(options, workspace, &store);
  if (!toolkit)
    return toolkit.takeError();
  llvm::Expected<Plan> plan = planBuild(options, *toolkit, workspace);
  if (!plan)
    return plan.takeError();
  std::vector<Side> sides;
  for (const auto &compile : plan->compiles)
    if (const auto *job = std::get_if<CudaJob>(&compile)) {
      if (job->finalPhase == FinalPhase::Object)
        sides.push_back({job->hostClangArguments});
      for (const DeviceJob &device : job->devices)
        sides.push_back({device.clangArguments, job->hostClangArguments});
    }
  if (sides.empty())
    return userError("this command compiles no CUDA source, so there is nothing to cache");
  return sides;
}

Error warm(HeaderCache &cache, llvm::ArrayRef<std::string> args) {
  std::unique_ptr<Workspace> workspace;
  Options options;
  if (Error error = Workspace::create().moveInto(workspace))
    return error;
  if (Error error = parseOptions(args).moveInto(options))
    return error;
  bool hasSources = !options.inputs.empty();
  if (!hasSources)
    if (Error error = workspace->write(
            options.inputs.emplace_back((workspace->directory() + "/empty.cu").str()), ""))
      return error;
  std::vector<Side> sides;
  if (Error error = planSides(options, *workspace, cache.store).moveInto(sides))
    return error;

  initializeLlvm();
  std::mutex printing;
  PrintedDiagnostics printed;
  size_t count = sides.size() * (hasSources ? 1 : std::size(commonHeaders));
  return runInParallel(
      count, llvm::hardware_concurrency(options.threads).compute_thread_count(), [&](size_t index) {
        const Side &planned = sides[index % sides.size()];
        TranslationUnit side(planned.arguments, planned.hostArguments);
        Error error = hasSources ? side.generateIr(&cache)
                                 : side.cacheHeader(cache, commonHeaders[index / sides.size()]);
        if (error) {
          std::lock_guard lock(printing);
          printed.printNew(side.takeDiagnostics());
        }
        return error;
      });
}

template <class Value> auto byCount(const llvm::StringMap<Value> &map, auto count) {
  std::vector<std::pair<StringRef, const Value *>> rows;
  for (const auto &row : map)
    rows.emplace_back(row.getKey(), &row.getValue());
  llvm::sort(rows, [&](const auto &a, const auto &b) {
    return std::pair(count(*b.second), a.first) < std::pair(count(*a.second), b.first);
  });
  return rows;
}

void printStats(const Store &store, llvm::raw_ostream &out) {
  struct Tally {
    size_t total = 0;
    llvm::StringMap<size_t> subjects;
  };
  llvm::StringMap<Tally> misses;
  size_t hits = 0, missed = 0;
  std::string log = store.log();
  for (StringRef line : llvm::split(log, '\n')) {
    auto [outcome, subject] = line.split('\t');
    if (outcome == cache::outcome::hit) {
      ++hits;
    } else if (!subject.empty()) {
      ++missed;
      ++misses[outcome].total;
      ++misses[outcome].subjects[subject];
    }
  }

  Store::Usage entries = store.usage(Store::Partition::Entries);
  out << llvm::formatv(
      "Directory   {0}\nSize     {1} MB of {2} MB, in {3} entries\nWaiting  {4} entries\n"
      "Hits     {5}\nMisses   {6}\n",
      store.directory(), entries.bytes >> 20, store.sizeLimit() >> 20, entries.files,
      store.keys(Store::Partition::PendingRequests).size(), hits, missed);
  constexpr size_t examples = 5;
  for (auto [reason, tally] : byCount(misses, [](const Tally &tally) { return tally.total; })) {
    out << llvm::formatv("{0,8} {1}\n", tally->total, reason);
    auto subjects = byCount(tally->subjects, std::identity());
    for (auto [subject, times] : llvm::ArrayRef(subjects).take_front(examples))
      out << llvm::formatv("{0,14} {1}\n", *times, subject);
  }
}

Error run(StringRef command, llvm::ArrayRef<std::string> args) {
  bool inBackground = command == "fill" && args.size() == 1 && args[0] == "--background";
  if (!llvm::is_contained({"warm", "fill", "stats", "clear"}, command))
    return userError("'warpcc cache' has no command '{0}'\n{1}", command, cacheUsage.rtrim());
  if (command != "warm" && !args.empty() && !inBackground)
    return userError("'warpcc cache {0}' takes no arguments", command);
  llvm::Expected<Store> store = Store::open();
  if (!store)
    return store.takeError();
  if (command == "clear")
    return store->clear();
  if (command == "stats") {
    printStats(*store, llvm::outs());
    return Error::success();
  }
  if (!store->lock("", /*wait=*/true))
    return userError("cannot write to the cache in '{0}'", store->directory());
  HeaderCache cache(*store, HeaderCache::Filling::AtOnce);
  if (command == "warm")
    return warm(cache, args);
  initializeLlvm();
  return runInParallel(1, 1, [&](size_t) {
    inBackground ? cache.fillInBackground() : cache.fill();
    return Error::success();
  });
}

} // namespace

llvm::Expected<int> runCache(llvm::ArrayRef<std::string> args) {
  if (args.empty() || args[0] == "--help" || args[0] == "-h") {
    llvm::outs() << cacheUsage;
    return args.empty() ? 1 : 0;
  }
  if (Error error = run(args[0], args.drop_front()))
    return error;
  return 0;
}

} // namespace warpcc
