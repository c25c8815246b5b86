// The runtime is compiled with GCC 16's headers, and links with the user's libstdc++, which may be GCC
// 12's. These are the functions that it calls and that library lacks.
#include <string>

template void std::string::_M_replace_cold(char *, size_t, const char *, size_t, size_t);
