# The checker is part of the CPU runtime, which ../cpu builds. It reads the program's line tables
# with the libbacktrace in GCC's libstdc++exp.a; see Backtrace.h.
find_library(BACKTRACE_ARCHIVE libstdc++exp.a HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} REQUIRED)

add_subdirectory(gpu)
