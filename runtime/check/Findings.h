// What the checker has found, and how the user hears of it.
#pragma once

#include "runtime/check/Trace.h"

#include <array>
#include <map>
#include <mutex>

namespace warpcc::check {

enum class Kind {
  OutOfBounds,
  Misaligned,
  UseAfterFree,
  BadFree,
  Leak,
  BadPointer,
  Uninitialized,
  Race,
  Barrier,
  WarpMask,
  Deadlock,
  Fault,
  FailedCall,
};

/// As reports and suppressions spell them.
constexpr std::array<std::string_view, size_t(Kind::FailedCall) + 1> kindNames = {
    "out-of-bounds", "misaligned",    "use-after-free", "bad-free", "leak",
    "bad-pointer",   "uninitialized", "race",           "barrier",  "warp-mask",
    "deadlock",      "fault",         "failed-call"};

inline std::string nameOf(Kind kind) { return std::string(kindNames[size_t(kind)]); }

/// In a finding's text, this stands for the CUDA function that the trace goes through.
constexpr std::string_view theCall = "\x01";

struct Note {
  std::string text;
  Trace trace;
  Stack stack; ///< Filled in when the finding is printed.
};

struct Finding {
  Kind kind;
  std::string message;
  std::vector<Note> notes; ///< The first is where it happened.
  std::string remedy;
  uint64_t count = 0;
  uint32_t rank = 0; ///< Of the cluster that it was found in.
};

class Suppressions {
public:
  /// Reads what WARPCC_CHECK_IGNORE and WARPCC_CHECK_SUPPRESSIONS say, and ends the program if it
  /// makes no sense.
  Suppressions();
  bool cover(const Finding &finding) const;

private:
  void add(const std::string &kind, const std::string &pattern, const std::string &source);
  void readFile(const std::string &path);

  std::vector<std::pair<Kind, std::string>> rules;
};

class Findings {
public:
  Findings();

  /// Counts a finding. Of those with the same keys, `describe` makes the first in the cluster of
  /// lowest `rank`, so that a report does not depend on which host thread got there first.
  void add(Kind kind, uint64_t key, uint64_t otherKey, uint32_t rank, auto describe) {
    const std::lock_guard lock(mutex);
    Finding &finding = all[{kind, key, otherKey}];
    const uint64_t count = ++finding.count;
    auto isThis = [&](const auto &entry) { return entry.second == &finding; };
    if (count > 1 && !(rank < finding.rank && std::erase_if(unprinted, isThis)))
      return;
    finding = describe();
    std::tie(finding.kind, finding.count, finding.rank) = std::tie(kind, count, rank);
    unprinted.emplace(rank, &finding);
  }

  /// Prints those that are new. Not for a device thread's stack, nor while clusters run.
  void print();

  /// Prints the summary and writes the SARIF file. Says whether the run was clean.
  bool finish();

  Symbolizer symbolizer;

private:
  void handle(Finding &finding);

  Suppressions suppressions;
  std::string sarifPath;
  std::mutex mutex;
  std::map<std::tuple<Kind, uint64_t, uint64_t>, Finding> all;
  std::multimap<uint32_t, Finding *> unprinted; ///< By rank.
  /// Those of one kind at one source line, of which the first was printed.
  std::vector<std::vector<const Finding *>> reports;
  std::map<std::pair<Kind, std::string>, size_t> reportAt;
};

std::string toSarif(const std::vector<Finding> &findings);

} // namespace warpcc::check
