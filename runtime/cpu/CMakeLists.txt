# The CPU target's runtime: one relocatable object that warpcc joins to every object it compiles
# for the CPU. link/Pack.cmake says why it has this shape.
find_package(Boost 1.74 REQUIRED)
find_library(BOOST_CONTEXT_ARCHIVE libboost_context.a REQUIRED)
set(cudart ${WARPCC_CUDA_PATH}/lib64/libcudart_static.a)

add_executable(list-errors link/ListErrors.cpp)
target_include_directories(list-errors SYSTEM PRIVATE ${WARPCC_CUDA_PATH}/include)
target_link_libraries(list-errors PRIVATE ${cudart} dl pthread rt)
add_custom_command(OUTPUT CudaErrors.inc COMMAND list-errors CudaErrors.inc DEPENDS list-errors)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS api/*.cpp engine/*.cpp graph/*.cpp texture/*.cpp)
file(GLOB checker CONFIGURE_DEPENDS ../check/*.cpp)
add_library(cpu_runtime_objects OBJECT ${sources} ${checker} CudaErrors.inc)
group_sources_by_directory(cpu_runtime_objects)
target_include_directories(cpu_runtime_objects PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(cpu_runtime_objects SYSTEM PRIVATE ${WARPCC_CUDA_PATH}/include
                           ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cpu_runtime_objects PRIVATE Boost::headers)
target_compile_options(cpu_runtime_objects PRIVATE -ffp-contract=off ${WARPCC_PACKABLE_FLAGS})
set_target_properties(cpu_runtime_objects PROPERTIES POSITION_INDEPENDENT_CODE ON
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
set(WARPCC_RUNTIME_SANITIZERS "" CACHE STRING "The CPU runtime's -fsanitize= list")
if(WARPCC_RUNTIME_SANITIZERS)
  # Packing dissolves the groups by which AddressSanitizer would otherwise list its globals.
  target_compile_options(cpu_runtime_objects PRIVATE -fsanitize=${WARPCC_RUNTIME_SANITIZERS}
                         -O1 -gline-tables-only -fno-sanitize-recover=all
                         -fno-sanitize-address-globals-dead-stripping
                         -Wno-unused-command-line-argument)
endif()

add_executable(group-sections link/GroupSections.cpp)

set(packed ${WARPCC_RESOURCE_DIR}/cpu-runtime.o)
set(packed_12 ${WARPCC_RESOURCE_DIR}/cpu-runtime-12.o)
set(missing ${WARPCC_RESOURCE_DIR}/cpu-runtime.missing)
add_custom_command(
  OUTPUT ${packed} ${packed_12} ${missing}
  COMMAND ${CMAKE_COMMAND} "-DOBJECTS=$<TARGET_OBJECTS:cpu_runtime_objects>"
          "-DARCHIVES=${BOOST_CONTEXT_ARCHIVE};${BACKTRACE_ARCHIVE}" -DCUDART=${cudart}
          -DDRIVER_HEADER=${WARPCC_CUDA_PATH}/include/cuda.h
          -DCOMPILER=${CMAKE_C_COMPILER} -DGROUP_SECTIONS=$<TARGET_FILE:group-sections>
          -DPACKED=${packed} -DPACKED_12=${packed_12} -DMISSING=${missing}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/link/Pack.cmake
  DEPENDS cpu_runtime_objects $<TARGET_OBJECTS:cpu_runtime_objects> group-sections link/Pack.cmake
          link/Refusals.s
  VERBATIM)
add_custom_target(cpu-runtime ALL DEPENDS ${packed})
