#include "tools/Profile.h"

#include "driver/Toolkit.h"
#include "support/Error.h"
#include "support/Resources.h"
#include "support/Spawn.h"
#include "tools/ProfileReport.h"

#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/WithColor.h>

#include <csignal>
#include <sys/wait.h>
#include <unistd.h>

namespace warpcc {
namespace {

namespace fs = llvm::sys::fs;

constexpr llvm::StringLiteral profileUsage = R"(Usage: warpcc profile [OPTIONS] PROGRAM [ARGS...]

Runs any CUDA program, prints the launches and GPU time of each kernel, and exits
with the program's status.

  --json       Report in JSON. Without -o, the program's output goes to stderr.
  -o FILE      Write the report to FILE.
  --lock FILE  Take turns on the GPU with other profiles that name the same FILE.
)";

struct Request {
  bool help = false, json = false;
  std::string output = "-", lock;
  std::vector<std::string> command;
};

llvm::Expected<Request> parseRequest(llvm::ArrayRef<std::string> args) {
  Request request;
  while (!args.empty() && args.front().starts_with("-")) {
    llvm::StringRef option = args.consume_front();
    if (option == "--")
      break;
    if (option == "--help" || option == "-h")
      return Request{.help = true};
    if (option == "--json")
      request.json = true;
    else if (option != "-o" && option != "--lock")
      return userError("unknown option '{0}'; see 'warpcc profile --help'", option);
    else if (args.empty())
      return userError("'{0}' needs a file name", option);
    else
      (option == "-o" ? request.output : request.lock) = args.consume_front();
  }
  if (args.empty())
    return userError("no program to profile; see 'warpcc profile --help'");
  if (args.front().ends_with(".cu"))
    return userError("'{0}' is a source; build it, and profile the program", args.front());
  request.command = args;
  return request;
}

/// The program may change its directory before it starts CUDA.
std::string absolute(llvm::StringRef path) {
  llvm::SmallString<128> result(path);
  (void)fs::make_absolute(result);
  return std::string(result);
}

/// Finds a bad `-o` before the program has run for an hour.
llvm::Error checkOutput(const Request &request) {
  if (request.output == "-")
    return llvm::Error::success();
  for (const std::string &argument : request.command)
    if (fs::equivalent(argument, request.output))
      return userError("the report would overwrite '{0}'", argument);
  std::string path = absolute(request.output);
  std::error_code code = fs::is_directory(path)
                             ? make_error_code(std::errc::is_a_directory)
                             : fs::access(fs::exists(path) ? llvm::StringRef(path)
                                                           : llvm::sys::path::parent_path(path),
                                          fs::AccessMode::Write);
  return code ? userError("cannot write '{0}': {1}", request.output, code.message())
              : llvm::Error::success();
}

/// A machine that only runs programs may have no whole toolkit, and CUPTI in the usual place.
std::string cuptiDirectories() {
  std::string directories = "/usr/local/cuda/lib64:/usr/local/cuda/extras/CUPTI/lib64";
  if (std::optional workspace = llvm::expectedToOptional(Workspace::create()))
    if (std::optional toolkit = llvm::expectedToOptional(findToolkit({}, **workspace)))
      return toolkit->libraryDirectory() + ":" + toolkit->root +
             "/extras/CUPTI/lib64:" + directories;
  return directories;
}

void prepareEnvironment(const Request &request, llvm::StringRef log) {
  setenv("CUDA_INJECTION64_PATH", resourcePath("libwarpcc-profile.so").c_str(), 1);
  setenv(profile::logVariable, absolute(log).c_str(), 1);
  setenv(profile::cuptiVariable, cuptiDirectories().c_str(), 1);
  if (!request.lock.empty())
    setenv(profile::lockVariable, absolute(request.lock).c_str(), 1);
}

/// Returns the status as a shell would.
llvm::Expected<int> runProgram(llvm::ArrayRef<std::string> command, bool outputToStderr) {
  llvm::Expected<pid_t> child = spawn(
      {command}, {STDIN_FILENO, outputToStderr ? STDERR_FILENO : STDOUT_FILENO, STDERR_FILENO});
  if (!child)
    return child.takeError();

  // Ctrl-C stops the program, and what it has launched so far is still reported.
  auto *previous = std::signal(SIGINT, SIG_IGN);
  int status = waitFor(*child);
  std::signal(SIGINT, previous);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

llvm::Error writeReport(const Request &request, const ProfileReport &report, int status) {
  for (const std::string &problem : report.problems)
    llvm::WithColor::warning(llvm::errs(), "warpcc") << problem << '\n';
  return llvm::writeToOutput(request.output, [&](llvm::raw_ostream &out) {
    request.json ? printProfileJson(out, report, status) : printProfileTable(out, report);
    return llvm::Error::success();
  });
}

} // namespace

llvm::Expected<int> runProfile(llvm::ArrayRef<std::string> args) {
  llvm::Expected<Request> request = parseRequest(args);
  if (!request)
    return request.takeError();
  if (request->help) {
    llvm::outs() << profileUsage;
    return 0;
  }
  if (llvm::Error error = checkOutput(*request))
    return error;

  llvm::SmallString<128> logPath;
  if (std::error_code code = fs::createTemporaryFile("warpcc-profile", "log", logPath))
    return userError("cannot create a temporary file: {0}", code.message());
  llvm::FileRemover removeLog(logPath);
  llvm::sys::RemoveFileOnSignal(logPath);

  prepareEnvironment(*request, logPath);
  llvm::Expected<int> status =
      runProgram(request->command, request->json && request->output == "-");
  if (!status)
    return status;
  auto log = llvm::MemoryBuffer::getFile(logPath);
  if (!log)
    return llvm::createFileError(logPath, log.getError());
  if (llvm::Error error = writeReport(*request, readProfileLog((*log)->getBuffer()), *status))
    return error;
  return status;
}

} // namespace warpcc
