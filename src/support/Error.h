#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/FormatVariadic.h>

namespace warpcc {

/// A mistake in the user's input or environment, worded for the user. Takes `formatv` arguments.
template <class... Args> llvm::Error userError(const char *format, Args &&...args) {
  return llvm::createStringError(llvm::formatv(format, std::forward<Args>(args)...).str());
}

/// A failure whose diagnostics are already on stderr, such as a compile error or a failed tool.
class ReportedError : public llvm::ErrorInfo<ReportedError> {
public:
  static char ID;
  void log(llvm::raw_ostream &out) const override { out << "see the messages above"; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }
};

inline llvm::Error reportedError() { return llvm::make_error<ReportedError>(); }

/// Prints `warpcc: error: ...` on stderr for whatever in `error` the user has not seen yet.
void printError(llvm::Error error);

} // namespace warpcc
