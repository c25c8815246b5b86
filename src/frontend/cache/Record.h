// The binary form of what the cache stores. A record lists its fields once, in a member
// `fields(visit)`, which serves for both writing and reading.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MathExtras.h>

#include <cstring>
#include <string>
#include <vector>

namespace warpcc::cache {

/// Everything is padded to a word, so that arrays are used where they lie.
class RecordWriter {
public:
  template <class... Fields> void operator()(const Fields &...fields) { (write(fields), ...); }
  std::string bytes;

private:
  void write(uint64_t word) { bytes.append(reinterpret_cast<const char *>(&word), sizeof word); }
  void write(const std::string &text) { write(llvm::StringRef(text)); }
  void write(llvm::StringRef text) {
    write(text.size());
    bytes += text;
    bytes.resize(llvm::alignTo(bytes.size(), sizeof(uint64_t)));
  }
  template <class T> void write(llvm::ArrayRef<T> plain) {
    write(llvm::StringRef(reinterpret_cast<const char *>(plain.data()), plain.size() * sizeof(T)));
  }
  template <class T> void write(const std::vector<T> &items) {
    write(items.size());
    for (const T &item : items)
      write(item);
  }
  template <class T>
    requires requires(T record, RecordWriter writer) { record.fields(writer); }
  void write(const T &record) {
    const_cast<T &>(record).fields(*this);
  }
};

/// Reads bytes that this very program wrote: the store has checked that. A `StringRef` or an
/// `ArrayRef` points into them.
class RecordReader {
public:
  explicit RecordReader(llvm::StringRef bytes) : next(bytes.data()) {}
  template <class... Fields> void operator()(Fields &...fields) { (read(fields), ...); }

private:
  template <class T> T take() {
    T value{};
    read(value);
    return value;
  }
  void read(uint64_t &word) {
    std::memcpy(&word, next, sizeof word);
    next += sizeof word;
  }
  void read(bool &flag) { flag = take<uint64_t>() != 0; }
  void read(std::string &text) { text = take<llvm::StringRef>(); }
  void read(llvm::StringRef &text) {
    auto size = take<uint64_t>();
    text = {next, size};
    next += llvm::alignTo(size, sizeof(uint64_t));
  }
  template <class T> void read(llvm::ArrayRef<T> &plain) {
    auto bytes = take<llvm::StringRef>();
    plain = {reinterpret_cast<const T *>(bytes.begin()), bytes.size() / sizeof(T)};
  }
  template <class T> void read(std::vector<T> &items) {
    items.resize(take<uint64_t>());
    for (T &item : items)
      read(item);
  }
  template <class T>
    requires requires(T record, RecordReader reader) { record.fields(reader); }
  void read(T &record) {
    record.fields(*this);
  }

  const char *next;
};

template <class... Fields> std::string encode(const Fields &...fields) {
  RecordWriter writer;
  writer(fields...);
  return std::move(writer.bytes);
}

template <class T> T decode(llvm::StringRef bytes) {
  T record{};
  RecordReader reader(bytes);
  reader(record);
  return record;
}

} // namespace warpcc::cache
