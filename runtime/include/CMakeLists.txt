# The prelude that every CUDA source starts with, and the headers of Clang's that it builds on.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM headers CMakeLists.txt)
foreach(header ${headers})
  configure_file(${header} ${WARPCC_RESOURCE_DIR}/include/${header} COPYONLY)
endforeach()

file(COPY ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include/
     DESTINATION ${WARPCC_RESOURCE_DIR}/clang/include
     REGEX "/(omp|arm_|hexagon|hvx|opencl|riscv|altivec|vecintrin|velintrin|ppc_|lasx|lsx|__clang_hip)"
     EXCLUDE
     # The first overloads std::min and std::max, which makes code depend on the order of includes.
     # warpcc/libc.h replaces the second.
     REGEX "/cuda_wrappers/(algorithm|bits/c..config.h)$" EXCLUDE)
