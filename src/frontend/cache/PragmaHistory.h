#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace warpcc::cache {

/// The user's pragmas so far. Some, such as `pack`, reach into the text of a later header but not
/// into its module. Any that is not known here is taken to do so.
class PragmaHistory {
public:
  /// `pragma` is the text after `#pragma`.
  void add(llvm::StringRef pragma);

  /// One that may change a header included now, or nothing.
  llvm::StringRef findInForce() const;

private:
  std::string unknown;
  /// The last of each is in force, unless it is empty.
  std::vector<std::string> packings = {""}, visibilities = {""};
};

} // namespace warpcc::cache
