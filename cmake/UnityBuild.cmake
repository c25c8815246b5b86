# Most of a source's compile time goes to LLVM's, Clang's or the C++ library's headers. So the sources
# of one directory form one translation unit, for the compiler and for clang-tidy, and their file-local
# names must differ. -DCMAKE_UNITY_BUILD=OFF makes the first build slower and later ones faster.
option(CMAKE_UNITY_BUILD "Compile the sources of each directory together" ON)

function(group_sources_by_directory target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH directory)
    cmake_path(GET directory FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
