#include "tools/lsp/Lsp.h"

#include "driver/OptionParser.h"
#include "driver/Targets.h"
#include "support/Error.h"
#include "support/Spawn.h"
#include "tools/lsp/Channel.h"
#include "tools/lsp/Session.h"

#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>

using llvm::Error;
using llvm::StringRef;

namespace warpcc {
namespace {

constexpr StringRef usage = R"(Usage: warpcc lsp [OPTIONS] [-- CLANGD-OPTIONS]

A language server for CUDA, which an editor starts and talks to on the standard input and output.

  --clangd=PROGRAM            Run this clangd (default: clangd-22, else clangd)
  --compile-commands-dir=DIR  Read compile_commands.json there, not in the nearest directory
  -arch, -I, -D, -std...      Any of warpcc's options, for every CUDA file
)";

struct Request {
  std::string clangd, databaseDirectory;
  Arguments flags, clangdFlags = {"--log=error", "--header-insertion=never"};
};

Request parseRequest(llvm::ArrayRef<std::string> args) {
  Request request;
  bool isForClangd = false;
  for (StringRef arg : args)
    if (arg.consume_front("--compile-commands-dir=")) {
      llvm::SmallString<128> directory = arg;
      std::ignore = llvm::sys::fs::make_absolute(directory);
      request.databaseDirectory = directory.str();
      request.clangdFlags.push_back("--compile-commands-dir=" + request.databaseDirectory);
    } else if (arg == "--") {
      isForClangd = true;
    } else if (arg.consume_front("--clangd=")) {
      request.clangd = arg;
    } else if (arg != "--stdio") { // Some editors add this to every server's command.
      (isForClangd ? request.clangdFlags : request.flags).push_back(arg.str());
    }
  return request;
}

/// It reads the headers of our Clang, so another version would stumble over their builtins.
llvm::Expected<std::string> findClangd(const std::string &wanted, Workspace &workspace) {
  for (const std::string &name :
       wanted.empty() ? Arguments{"clangd-22", "clangd"} : Arguments{wanted})
    if (llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name))
      if (std::string version;
          !llvm::errorToBool(workspace.capture({{*path, "--version"}}, version)) &&
          StringRef(version).contains("clangd version 22."))
        return *path;
  return userError("{0}; install it with 'sudo apt-get install clangd-22', or take a release from "
                   "https://github.com/clangd/clangd and name it with --clangd=PROGRAM",
                   wanted.empty() ? "'warpcc lsp' needs clangd 22, which is not on PATH"
                                  : "'" + wanted + "' is not clangd 22");
}

/// Relays messages until clangd ends, which it does when the editor has.
void relay(Session &session, int fromClangd, MessageWriter &toClangd) {
  MessageReader editor(STDIN_FILENO), clangd(fromClangd);
  pollfd inputs[] = {{STDIN_FILENO, POLLIN}, {fromClangd, POLLIN}};
  while (llvm::sys::RetryAfterSignal(-1, poll, &inputs[0], 2, -1) > 0) {
    if (inputs[0].revents && !editor.receive([&](llvm::json::Object message) {
          session.fromEditor(std::move(message));
        })) {
      inputs[0].fd = -1;
      toClangd.close();
    }
    if (inputs[1].revents && !clangd.receive([&](llvm::json::Object message) {
          session.fromClangd(std::move(message));
        }))
      return;
  }
}

} // namespace

llvm::Expected<int> runLsp(llvm::ArrayRef<std::string> args) {
  Request request = parseRequest(args);
  Options options;
  if (Error error = parseOptions(request.flags).moveInto(options))
    return error;
  if (options.help) {
    llvm::outs() << usage;
    return 0;
  }
  if (!options.inputs.empty())
    return userError("'warpcc lsp' takes no files, but got '{0}'; the editor names them",
                     options.inputs.front());
  std::unique_ptr<Workspace> workspace;
  Toolkit toolkit;
  Reference reference;
  Arguments command(1);
  if (Error error = Workspace::create().moveInto(workspace))
    return error;
  if (Error error = findClangd(request.clangd, *workspace).moveInto(command[0]))
    return error;
  // An editor that takes this for clangd itself may ask first which one it is.
  if (options.version || llvm::is_contained(request.clangdFlags, "--version")) {
    if (Error error = workspace->run({{command[0], "--version"}}))
      return error;
    return 0;
  }
  if (Error error = findToolkit(options, *workspace).moveInto(toolkit))
    return error;
  if (Error error = resolveTargets(options, toolkit).takeError())
    return error;
  if (Error error = Reference::load(toolkit).moveInto(reference))
    return error;

  int down[2], up[2];
  pid_t clangd = 0;
  llvm::append_range(command, request.clangdFlags);
  if (pipe2(down, O_CLOEXEC) != 0 || pipe2(up, O_CLOEXEC) != 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  if (Error error = spawn({command}, {down[0], up[1], STDERR_FILENO}).moveInto(clangd))
    return error;
  close(down[0]);
  close(up[1]);
  // Either side may go at any time, and the end of its output is how that is noticed.
  std::signal(SIGPIPE, SIG_IGN);
  MessageWriter toEditor(STDOUT_FILENO), toClangd(down[1]);
  Session session(toolkit, Project(toolkit, request.flags, request.databaseDirectory),
                  std::move(reference), *workspace, toEditor, toClangd);
  relay(session, up[0], toClangd);
  return waitFor(clangd) == 0 ? 0 : 1;
}

} // namespace warpcc
