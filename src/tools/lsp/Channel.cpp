#include "tools/lsp/Channel.h"

#include "tools/Text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FormatVariadic.h>

#include <unistd.h>

using llvm::StringRef;
namespace json = llvm::json;

namespace warpcc {

constexpr size_t maxHeaderBytes = 1 << 12, maxMessageBytes = 1 << 30;

bool MessageReader::receive(llvm::function_ref<void(json::Object)> handle) {
  char buffer[1 << 16];
  ssize_t count = llvm::sys::RetryAfterSignal(-1, read, descriptor, &buffer, sizeof buffer);
  if (count <= 0)
    return false;
  pending.append(buffer, count);
  while (true) {
    auto [header, rest] = StringRef(pending).split("\r\n\r\n");
    if (header.size() == pending.size() && header.size() < maxHeaderBytes)
      return true;
    StringRef label = "Content-Length:", digits = header.substr(header.find_insensitive(label));
    size_t length = 0;
    if (digits.substr(label.size()).ltrim().take_while(llvm::isDigit).getAsInteger(10, length) ||
        length > maxMessageBytes) {
      llvm::errs() << "warpcc: error: a message has no valid Content-Length\n";
      return false;
    }
    if (rest.size() < length)
      return true;
    std::optional message = llvm::expectedToOptional(parseJson(rest.take_front(length)));
    pending.erase(0, pending.size() - rest.size() + length);
    if (message && message->getAsObject())
      handle(std::move(*message->getAsObject()));
    else
      llvm::errs() << "warpcc: warning: skipped a message that is not a JSON object\n";
  }
}

void MessageWriter::post(json::Object message) {
  message["jsonrpc"] = "2.0";
  sender.async([this, text = llvm::formatv("{0}", json::Value(std::move(message))).str()] {
    dprintf(descriptor, "Content-Length: %zu\r\n\r\n%s", text.size(), text.c_str());
  });
}

void MessageWriter::close() {
  sender.async([this] { ::close(std::exchange(descriptor, -1)); });
}

json::Value *member(json::Object &object, llvm::ArrayRef<StringRef> path) {
  json::Value *value = object.get(path.front());
  if (!value || path.size() == 1)
    return value;
  return value->getAsObject() ? member(*value->getAsObject(), path.drop_front()) : nullptr;
}

StringRef stringAt(json::Object &object, llvm::ArrayRef<StringRef> path) {
  json::Value *value = member(object, path);
  return value ? value->getAsString().value_or("") : "";
}

int64_t integerAt(json::Object &object, llvm::ArrayRef<StringRef> path) {
  json::Value *value = member(object, path);
  return value ? value->getAsInteger().value_or(-1) : -1;
}

} // namespace warpcc
