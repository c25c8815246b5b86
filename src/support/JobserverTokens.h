#pragma once

#include <string>

namespace warpcc {

/// Cores for a while, beyond the two that every compile takes. Under a parallel make they are
/// tokens of its jobserver, which may have none to give.
class JobserverTokens {
public:
  explicit JobserverTokens(unsigned wanted);
  JobserverTokens(const JobserverTokens &) = delete;
  ~JobserverTokens();

  unsigned count() const { return granted; }

private:
  unsigned granted = 0;
  int jobserver = -1;
  std::string tokens;
};

} // namespace warpcc
