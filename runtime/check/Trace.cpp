#include "runtime/check/Trace.h"

#include "runtime/check/Backtrace.h"

#include <boost/core/demangle.hpp>

#include <dlfcn.h>
#include <execinfo.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace warpcc::check {

constexpr size_t maxTraceDepth = 48;

Trace Trace::ofHost() {
  std::array<void *, maxTraceDepth> addresses;
  const int depth = backtrace(addresses.data(), addresses.size());
  return {.returnAddresses = std::vector(addresses.begin(), addresses.begin() + depth)};
}

uint64_t Trace::hash() const {
  const std::string_view bytes(reinterpret_cast<const char *>(returnAddresses.data()),
                               returnAddresses.size() * sizeof(void *));
  return std::hash<std::string_view>()(bytes) ^ uintptr_t(frame);
}

static std::string normalPath(const char *file) {
  return std::filesystem::path(file).lexically_normal();
}

std::string shortPath(const std::string &file) {
  std::error_code ignored;
  const std::string directory = std::filesystem::current_path(ignored) / "";
  return file.starts_with(directory) ? file.substr(directory.size()) : file;
}

std::string SourceLine::place() const { return shortPath(file) + ":" + std::to_string(line); }

static std::string textOf(const SourceLine &where) {
  std::ifstream file(where.file);
  std::string text;
  for (unsigned line = 0; line < where.line; ++line)
    if (!std::getline(file, text))
      return "";
  if (text.starts_with("\xEF\xBB\xBF"))
    text.erase(0, 3);
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' '; }, ' ');
  text.erase(text.find_last_not_of(' ') + 1);
  return text.erase(0, text.find_first_not_of(' '));
}

std::string Stack::format() const {
  std::string result;
  for (const SourceLine &each : lines) {
    result += "    " + each.place() + " in " + each.function + "\n";
    if (const std::string text = &each == lines.data() ? textOf(each) : ""; !text.empty())
      result += "      | " + text + "\n";
  }
  return result;
}

void Symbolizer::addSystemDirectories(const std::string &directories) {
  std::istringstream lines(directories);
  for (std::string directory; std::getline(lines, directory);)
    systemDirectories.insert(normalPath(directory.c_str()));
}

bool Symbolizer::isUsers(const char *file) const {
  const std::string path = normalPath(file);
  return std::ranges::none_of(
      systemDirectories, [&](const std::string &directory) { return path.starts_with(directory); });
}

void Symbolizer::addLine(Stack &stack, const char *function, const char *file,
                         unsigned line) const {
  if (!file || line == 0 || !isUsers(file))
    return;
  const std::string name =
      std::string_view(function).starts_with("_Z") ? boost::core::demangle(function) : function;
  // The compiler writes a kernel's stub, and gives it the kernel's line.
  if (name.find("__device_stub__") == std::string::npos)
    stack.lines.push_back({name, normalPath(file), line});
}

static bool isInCLibrary(const void *address) {
  Dl_info image;
  return dladdr(address, &image) && std::strstr(image.dli_fname, "/libc.so");
}

Stack Symbolizer::resolve(const Trace &trace) {
  struct Search {
    const Symbolizer &symbolizer;
    Stack stack;
    const char *symbol;
  } search{*this};
  for (const Frame *frame = trace.frame; frame; frame = frame->caller)
    addLine(search.stack, frame->function, frame->file, frame->line);

  auto ignoreError = [](void *, const char *, int) {};
  auto onSymbol = [](void *data, uintptr_t, const char *symbol, uintptr_t, uintptr_t) {
    static_cast<Search *>(data)->symbol = symbol ? symbol : "";
  };
  // Line tables name a function only if another was inlined into it.
  auto onLine = [](void *data, uintptr_t, const char *file, int line, const char *function) {
    auto &[symbolizer, stack, symbol] = *static_cast<Search *>(data);
    symbolizer.addLine(stack, function ? function : symbol, file, line);
    return 0;
  };
  for (void *address : trace.returnAddresses) {
    if (isInCLibrary(address))
      continue;
    if (!debugInfo)
      debugInfo = createBacktraceState(nullptr, 0, ignoreError, nullptr);
    search.symbol = "";
    visitSymbol(debugInfo, uintptr_t(address) - 1, onSymbol, ignoreError, &search);
    visitSourceLines(debugInfo, uintptr_t(address) - 1, onLine, ignoreError, &search);
    if (const std::string_view name = search.symbol;
        name.starts_with("cuda") && search.stack.lines.empty())
      search.stack.call = name.substr(0, name.find('_'));
  }
  return search.stack;
}

} // namespace warpcc::check
