find_package(GTest REQUIRED)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests EXCLUDE_FROM_ALL ${unit_sources})
target_link_libraries(unit-tests PRIVATE tools GTest::gmock GTest::gtest_main)
set_target_properties(unit-tests PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_precompile_headers(unit-tests REUSE_FROM llvm_headers)
set_target_properties(unit-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY unit)

add_executable(warpcc-opt EXCLUDE_FROM_ALL harness/WarpccOpt.cpp)
target_link_libraries(warpcc-opt PRIVATE gpu)
target_precompile_headers(warpcc-opt REUSE_FROM llvm_headers)
add_dependencies(unit-tests warpcc-opt)

# These link only under WARPCC_SANITIZE, but are always declared, so that the linter reads them.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
add_custom_target(fuzzers)
foreach(source ${fuzz_sources})
  cmake_path(GET source STEM name)
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(fuzz-${name} PRIVATE tools -fsanitize=fuzzer)
  target_precompile_headers(fuzz-${name} REUSE_FROM llvm_headers)
  # Like warpcc, each finds lib/warpcc beside its own directory.
  set_target_properties(fuzz-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_dependencies(fuzzers fuzz-${name})
endforeach()

# One library that answers to the names of both NVIDIA's driver and CUPTI, and a program for it.
add_library(fake-gpu SHARED tools/Inputs/FakeGpu.cpp)
target_include_directories(fake-gpu SYSTEM PRIVATE ${WARPCC_CUDA_PATH}/include
                           ${WARPCC_CUDA_PATH}/extras/CUPTI/include)
set_target_properties(fake-gpu PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY fake-gpu)
add_custom_command(TARGET fake-gpu POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink libcuda.so.1 fake-gpu/libcupti.so.13)
add_executable(launcher tools/Inputs/Launcher.cpp)
target_link_libraries(launcher PRIVATE fake-gpu)
set_target_properties(launcher PROPERTIES RUNTIME_OUTPUT_DIRECTORY fake-gpu)

# lit runs every kind of test, the GoogleTest binary included, so that there is one count.
add_custom_target(check
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.py --param build=${PROJECT_BINARY_DIR}
  USES_TERMINAL)
add_dependencies(check warpcc unit-tests launcher)
