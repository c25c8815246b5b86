// Device printf. The arguments come packed in a buffer, each at its natural alignment.
#include "runtime/cpu/Primitives.h"
#include "runtime/cpu/engine/Engine.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <string_view>

namespace warpcc::cpu {
namespace {

/// A GPU drops the oldest text when its buffer is full. We write it out early instead.
constexpr size_t maxPendingBytes = 1 << 20;

struct Output {
  std::mutex mutex;
  std::string pending;

  void write() {
    if (pending.empty())
      return;
    fwrite(pending.data(), 1, pending.size(), stdout);
    pending.clear();
  }
};

Output &output() {
  static auto *instance = new Output;
  return *instance;
}

class Formatter {
public:
  explicit Formatter(const void *arguments) : cursor(uintptr_t(arguments)) {}

  void format(std::string_view rest) {
    while (!rest.empty()) {
      size_t length = std::min(rest.find('%'), rest.size());
      if (length == 0) {
        length = std::min(rest.find_first_not_of("-+ #0123456789.*hlzjtL", 1), rest.size() - 1) + 1;
        convert(rest.substr(0, length));
      } else {
        text += rest.substr(0, length);
      }
      rest.remove_prefix(length);
    }
  }

  std::string text;
  int argumentCount = 0;

private:
  template <class T> T next() {
    cursor = (cursor + sizeof(T) - 1) & -sizeof(T);
    T value;
    memcpy(&value, reinterpret_cast<const void *>(cursor), sizeof(T));
    cursor += sizeof(T);
    ++argumentCount;
    return value;
  }

  template <class T> void append(const std::string &specifier) {
    T value = next<T>();
    size_t start = text.size();
    size_t length = std::max(snprintf(nullptr, 0, specifier.c_str(), value), 0);
    text.resize(start + length);
    snprintf(&text[start], length + 1, specifier.c_str(), value);
  }

  void convert(std::string_view written) {
    auto isOneOf = [&](std::string_view set) { return set.find(written.back()) != set.npos; };
    if (!isOneOf("diouxXcaAeEfFgGsp")) {
      text += written == "%%" ? "%" : written;
      return;
    }
    bool isInteger = isOneOf("diouxX");
    std::string specifier;
    for (char c : written) {
      if (c == '*')
        specifier += std::to_string(next<int>());
      else if (isInteger || (c != 'L' && c != 'l'))
        specifier += c;
    }
    if (isOneOf("sp"))
      append<const void *>(specifier);
    else if (!isInteger && written.back() != 'c')
      append<double>(specifier);
    else if (specifier.find_first_of("lzjtL") != specifier.npos)
      append<long long>(specifier);
    else
      append<int>(specifier);
  }

  uintptr_t cursor;
};

} // namespace

void flushDeviceOutput() {
  std::lock_guard lock(output().mutex);
  output().write();
}

} // namespace warpcc::cpu

int __warpcc_vprintf(const char *format, const void *arguments) {
  using namespace warpcc::cpu;
  if (!format)
    return -1;
  Formatter formatter(arguments);
  formatter.format(format);
  std::lock_guard lock(output().mutex);
  output().pending += formatter.text;
  if (output().pending.size() > maxPendingBytes)
    output().write();
  return formatter.argumentCount;
}
