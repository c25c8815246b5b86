// Everything that `warpcc doc` knows. Our notes, the digest of the toolkit's headers and the option
// table all arrive as text in one format, which docs/reference.md describes.
#pragma once

#include "driver/Toolkit.h"

#include <llvm/ADT/StringMap.h>

namespace warpcc {

/// `Error cudaErrorNotReady: Work remains.` has the key `Error` and a subject.
struct Field {
  llvm::StringRef key, subject;
  /// Lines after the first still have their indentation.
  llvm::StringRef text;
};

struct Entry {
  llvm::StringRef name, group;
  std::vector<Field> fields;
  /// Some of it is ours, and not from a header.
  bool hasNotes = false;

  auto all(llvm::StringRef key) const {
    return llvm::make_filter_range(fields, [key](const Field &field) { return field.key == key; });
  }
  /// The first such field's text, or nothing.
  llvm::StringRef get(llvm::StringRef key) const;
  /// The words of the fields with this key.
  std::vector<llvm::StringRef> words(llvm::StringRef key) const;
};

class Reference {
public:
  static llvm::Expected<Reference> load(const Toolkit &toolkit);

  llvm::ArrayRef<Entry> entries() const { return list; }
  /// By its exact name, or one that it is also known by.
  const Entry *find(llvm::StringRef name) const;

private:
  /// Entries with the same name are joined, and the first gives the group.
  void add(std::string source, bool isNotes);

  std::vector<std::unique_ptr<std::string>> texts;
  std::vector<Entry> list;
  llvm::StringMap<size_t> byName, byAlias;
};

/// Writes one field in the reference's format, unless it is empty.
void writeField(llvm::raw_ostream &out, const llvm::Twine &label, llvm::StringRef text);

} // namespace warpcc
