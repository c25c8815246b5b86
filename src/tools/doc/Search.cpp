#include "tools/doc/Search.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>

using llvm::StringRef;

namespace warpcc {
namespace {

using Entries = std::vector<const Entry *>;
constexpr size_t maxRelatedCount = 12;

/// What is left of a name without case, underscores, dashes and spaces.
std::string skeleton(StringRef name) {
  std::string letters;
  for (char c : name)
    if (llvm::isAlnum(c))
      letters += llvm::toLower(c);
  return letters;
}

/// Counts two letters that changed places as one slip, and anything else as Levenshtein does.
unsigned computeEditDistance(StringRef typed, StringRef word, unsigned most) {
  if (llvm::AbsoluteDifference(typed.size(), word.size()) > most)
    return most + 1;
  auto [left, right] = std::ranges::mismatch(typed, word);
  if (typed.end() - left >= 2 && word.end() - right >= 2 && left[0] == right[1] &&
      left[1] == right[0] && std::equal(left + 2, typed.end(), right + 2, word.end()))
    return 1;
  return typed.edit_distance(word, true, most);
}

unsigned forgivenSlips(StringRef typed) { return std::min<size_t>(typed.size() / 5, 3); }

template <class Predicate> Entries select(const Reference &reference, Predicate matches) {
  Entries found;
  for (const Entry &entry : reference.entries())
    if (matches(entry))
      found.push_back(&entry);
  return found;
}

Entries byNumber(const Reference &reference, StringRef query) {
  std::string letters = skeleton(query);
  StringRef digits = letters;
  for (StringRef word : {"cuda", "error", "code", "status"})
    digits.consume_front(word);
  int64_t number = 0;
  if (digits.getAsInteger(digits.starts_with("0x") ? 0 : 10, number))
    return {};
  std::string decimal = std::to_string(number);
  return select(reference, [&](const Entry &entry) { return entry.get("Number") == decimal; });
}

/// The entries whose names are nearest, and how many slips away they are. `cuda` may be left off.
std::pair<Entries, unsigned> byName(const Reference &reference, StringRef query) {
  std::string typed = skeleton(query), withPrefix = "cuda" + typed;
  unsigned most = query.contains(' ') ? 0 : forgivenSlips(typed), best = 2 * most + 1;
  Entries nearest;
  for (const Entry &entry : reference.entries()) {
    std::vector<StringRef> names = entry.words("Also");
    llvm::append_values(names, entry.name, entry.get("Message"));
    unsigned cost = best + 1;
    for (StringRef name : names) {
      std::string letters = skeleton(name);
      if (!letters.empty())
        cost = std::min({cost, 2 * computeEditDistance(typed, letters, std::max(most, 1U)),
                         2 * computeEditDistance(withPrefix, letters, std::max(most, 1U)) + 1});
    }
    if (cost < best)
      nearest.clear();
    if (cost <= best) {
      nearest.push_back(&entry);
      best = cost;
    }
  }
  llvm::sort(nearest, [](auto *a, auto *b) {
    return std::pair(b->hasNotes, a) < std::pair(a->hasNotes, b);
  });
  return {nearest, best / 2};
}

/// Ranks entries by where the words stand in them, and by how rare the words are.
class WordSearch {
public:
  explicit WordSearch(const Reference &reference) : entries(reference.entries()) {
    for (const Entry &entry : entries) {
      Texts &text = texts.emplace_back(Texts{entry.name.lower()});
      for (const Field &field : entry.fields)
        if (llvm::is_contained({"Summary", "Brief", "Keywords", "Message", "Also"}, field.key))
          text.summary += field.text.lower() + " ";
        else if (field.key != "Related" && field.key != "See")
          text.body += field.text.lower() + " ";
    }
  }

  Entries run(StringRef query) {
    std::string lower = query.lower();
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(lower, words, " \t,.;:?!()\"'`");
    std::vector<double> scores(entries.size());
    for (StringRef word : words)
      if (!isFiller(word) && !addScores(stem(word), scores))
        addScores(stem(respell(word)), scores);

    std::vector<size_t> order;
    for (auto [index, score] : llvm::enumerate(scores))
      if (score > 0) {
        score *= entries[index].hasNotes ? 1.6 : 1;
        score -= 0.01 * double(entries[index].name.size());
        order.push_back(index);
      }
    llvm::sort(order, [&](size_t a, size_t b) {
      return std::pair(scores[b], a) < std::pair(scores[a], b);
    });
    Entries found;
    for (size_t index : llvm::ArrayRef(order).take_front(maxRelatedCount))
      if (scores[index] >= scores[order.front()] / 2)
        found.push_back(&entries[index]);
    return found;
  }

private:
  static bool isFiller(StringRef word) {
    return llvm::is_contained({"a",   "an",   "the", "to",  "of",   "in", "on",
                               "for", "is",   "it",  "i",   "my",   "do", "does",
                               "how", "what", "why", "and", "with", "was"},
                              word);
  }

  static StringRef stem(StringRef word) {
    for (StringRef ending : {"ing", "ion", "ies", "ed", "es", "s", "e"})
      if (word.size() >= ending.size() + 4 && word.consume_back(ending))
        break;
    return word;
  }

  /// Returns whether any entry has the word.
  bool addScores(StringRef word, std::vector<double> &scores) const {
    std::vector<std::pair<size_t, double>> hits;
    for (auto [index, text] : llvm::enumerate(texts)) {
      double inName = StringRef(text.name).contains(word) ? 3 : 0;
      double weight = StringRef(text.summary).contains(word) ? 2.5 + inName / 3 : inName;
      if (weight > 0 || StringRef(text.body).contains(word))
        hits.emplace_back(index, std::max(weight, 1.0));
    }
    for (auto [index, weight] : hits)
      scores[index] += weight * std::log(2 + double(texts.size()) / double(hits.size()));
    return !hits.empty();
  }

  /// The nearest word of any summary.
  StringRef respell(StringRef typed) const {
    StringRef nearest = typed;
    unsigned best = std::min(forgivenSlips(typed), 2U) + 1;
    for (const Texts &text : texts)
      for (StringRef word : llvm::split(text.summary, ' '))
        if (unsigned distance = computeEditDistance(typed, word = word.trim("`.,;:()\n"), best);
            distance < best) {
          best = distance;
          nearest = word;
        }
    return nearest;
  }

  struct Texts {
    std::string name, summary, body;
  };
  llvm::ArrayRef<Entry> entries;
  std::vector<Texts> texts;
};

} // namespace

Answer lookUp(const Reference &reference, StringRef query) {
  // `-arch=sm_90`, `threadIdx.x` and `cudaMalloc()` are asked about as they are written.
  query = query.trim();
  for (StringRef name :
       {query, query.take_until([](char c) { return StringRef("=.(").contains(c); }),
        query.rsplit("_v2").first})
    if (const Entry *entry = reference.find(name))
      return {{entry}};
  if (Entries codes = byNumber(reference, query); !codes.empty())
    return {codes};

  auto [nearest, distance] = byName(reference, query);
  if (nearest.empty())
    return {.related = WordSearch(reference).run(query)};
  Answer answer = {{nearest.front()}, distance > 0, {nearest.begin() + 1, nearest.end()}};
  // A word that is spelt right, and only happens to be near a name, is searched for too.
  if (answer.isGuess) {
    std::string word = query.lower();
    if (!select(reference, [&](const Entry &entry) {
           return entry.name.contains_insensitive(word) || entry.get("Summary").contains(word) ||
                  entry.get("Keywords").contains(word);
         }).empty())
      return {.related = WordSearch(reference).run(query)};
  }
  return answer;
}

} // namespace warpcc
