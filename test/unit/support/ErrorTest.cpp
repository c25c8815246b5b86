#include "support/Error.h"

#include <gtest/gtest.h>

namespace warpcc {
namespace {

std::string printed(llvm::Error error) {
  testing::internal::CaptureStderr();
  printError(std::move(error));
  return testing::internal::GetCapturedStderr();
}

TEST(Error, NamesTheProgramAndFormatsItsArguments) {
  EXPECT_EQ(printed(userError("no file '{0}'", "a{0}.cu")), "warpcc: error: no file 'a{0}.cu'\n");
}

TEST(Error, DoesNotRepeatWhatWasReported) { EXPECT_EQ(printed(reportedError()), ""); }

} // namespace
} // namespace warpcc
