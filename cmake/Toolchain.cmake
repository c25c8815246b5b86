# GCC 16 builds warpcc. The sanitizer builds use Clang 22, which has libFuzzer, on GCC 16's libstdc++.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(gcc ${CMAKE_CXX_COMPILER})
else()
  set(gcc g++)
endif()
execute_process(COMMAND ${gcc} -dumpfullversion OUTPUT_VARIABLE gcc_version
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
if(gcc_version VERSION_LESS 16)
  message(FATAL_ERROR "warpcc needs GCC 16, but ${gcc} is ${gcc_version}. See docs/install.md.")
endif()
execute_process(COMMAND ${gcc} -print-libgcc-file-name OUTPUT_VARIABLE libgcc
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET libgcc PARENT_PATH WARPCC_GCC_DIRECTORY)
cmake_path(NORMAL_PATH WARPCC_GCC_DIRECTORY)

# WARPCC_PACKABLE_FLAGS are for the objects that enter users' programs with their symbols made local.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(WARPCC_PACKABLE_FLAGS -fno-gnu-unique)
else()
  set(WARPCC_PACKABLE_FLAGS -fno-addrsig)
  string(APPEND CMAKE_CXX_FLAGS " --gcc-install-dir=${WARPCC_GCC_DIRECTORY}")
  # Instrumentation prevents the unrolling that pragmas in libstdc++ request.
  add_compile_options(-Wno-pass-failed)
endif()
