// The language server takes any bytes as a stream of messages, and any line of JSON as a message.
// A line that starts with `<` comes from clangd, and the others from the editor.
// words: src/tools/lsp
#include "Fuzz.h"

#include "tools/lsp/Session.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

using llvm::StringRef;
namespace json = llvm::json;

namespace warpcc {

static void receiveAll(StringRef bytes, llvm::function_ref<void(json::Object)> handle) {
  InputFile file(bytes);
  for (MessageReader inbox(file.descriptor); inbox.receive(handle);) {
  }
}

/// In a directory that does not exist, no file is read and no compile starts.
static json::Object movedAway(json::Object message) {
  for (json::Value *uri :
       {member(message, {"params", "uri"}), member(message, {"params", "textDocument", "uri"})})
    if (uri && uri->getAsString())
      *uri = "file:///nonexistent/" + uri->getAsString()->str();
  return message;
}

void fuzz(StringRef input) {
  static const Toolkit toolkit = {
      .major = 13, .architectures = {{75}}, .defaultArchitecture = {75}};
  static const std::unique_ptr<Workspace> workspace = llvm::cantFail(Workspace::create());
  static MessageWriter nowhere(-1);
  Session session(toolkit, Project(toolkit, {}, ""), Reference(), *workspace, nowhere, nowhere);
  auto fromEditor = [&](json::Object message) {
    session.fromEditor(movedAway(std::move(message)));
  };
  auto fromClangd = [&](json::Object message) {
    session.fromClangd(movedAway(std::move(message)));
  };

  receiveAll(input, fromEditor);
  for (StringRef line : llvm::split(input, '\n')) {
    bool isFromClangd = line.consume_front("<");
    std::string framed = llvm::formatv("Content-Length: {0}\r\n\r\n{1}", line.size(), line);
    if (isFromClangd)
      receiveAll(framed, fromClangd);
    else
      receiveAll(framed, fromEditor);
  }
}

} // namespace warpcc
