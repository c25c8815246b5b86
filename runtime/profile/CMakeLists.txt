# The library that NVIDIA's driver loads into a program under `warpcc profile`.
add_library(warpcc-profile MODULE Cupti.cpp Injection.cpp GpuLock.cpp)
target_include_directories(warpcc-profile SYSTEM PRIVATE ${WARPCC_CUDA_PATH}/include
                           ${WARPCC_CUDA_PATH}/extras/CUPTI/include)
target_link_options(warpcc-profile PRIVATE -static-libstdc++
                    LINKER:--exclude-libs,ALL LINKER:--gc-sections LINKER:-z,nodelete -s)
set_target_properties(warpcc-profile PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${WARPCC_RESOURCE_DIR} CXX_VISIBILITY_PRESET hidden)
