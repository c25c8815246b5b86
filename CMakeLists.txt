cmake_minimum_required(VERSION 4.4)
project(warpcc VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Toolchain.cmake)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Werror)

# The build directory has the layout of an installed tree, so the binary finds its files the same way
# in both: bin/warpcc beside lib/warpcc/.
set(WARPCC_RESOURCE_DIR ${PROJECT_BINARY_DIR}/lib/warpcc)
install(DIRECTORY ${WARPCC_RESOURCE_DIR} DESTINATION lib USE_SOURCE_PERMISSIONS)

set(WARPCC_CUDA_PATH /usr/local/cuda CACHE PATH "CUDA toolkit whose headers the runtime is built with")

include(cmake/Llvm.cmake)
include(cmake/UnityBuild.cmake)
add_subdirectory(runtime)
add_subdirectory(src)
add_subdirectory(test)
add_subdirectory(packaging)
