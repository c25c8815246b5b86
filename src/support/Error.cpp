#include "support/Error.h"

#include <llvm/Support/WithColor.h>

namespace warpcc {

char ReportedError::ID;

void printError(llvm::Error error) {
  llvm::handleAllErrors(
      std::move(error), [](const ReportedError &) {},
      [](const llvm::ErrorInfoBase &info) {
        llvm::WithColor::error(llvm::errs(), "warpcc") << info.message() << '\n';
      });
}

} // namespace warpcc
