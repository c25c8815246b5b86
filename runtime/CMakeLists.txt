# Everything that enters a user's program. Each directory builds its files into WARPCC_RESOURCE_DIR.

# Compiles a directory's sources, with its compile_flags.txt, into NAME.bc.
function(add_bitcode_library library)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  foreach(source ${sources})
    cmake_path(GET source STEM name)
    add_custom_command(
      OUTPUT ${name}.bc
      COMMAND ${WARPCC_CLANG} @${CMAKE_CURRENT_SOURCE_DIR}/compile_flags.txt -O2 -emit-llvm -c
              ${source} -o ${name}.bc
      DEPENDS ${source} compile_flags.txt)
    list(APPEND bitcode ${name}.bc)
  endforeach()
  set(output ${WARPCC_RESOURCE_DIR}/${library}.bc)
  add_custom_command(OUTPUT ${output} DEPENDS ${bitcode}
                     COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${bitcode} -o ${output})
  add_custom_target(${library}-library ALL DEPENDS ${output})
endfunction()

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part ${parts})
  cmake_path(GET part PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()
