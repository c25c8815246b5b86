# The notices in an installed tree, and the tarball. wheel/ is a project of its own, which pip runs.
set(documents share/doc/warpcc)
install(FILES ../LICENSE ../README.md ../CHANGELOG.md ../THIRD-PARTY.md DESTINATION ${documents})
install(DIRECTORY ../docs ../examples DESTINATION ${documents})

# The texts come with the Debian packages whose archives are linked in. Boost's licence asks for none
# in a binary.
foreach(package llvm-22-dev libgcc-12-dev zlib1g-dev libzstd-dev)
  if(EXISTS /usr/share/doc/${package}/copyright)
    string(REGEX REPLACE "-dev$" "" name ${package})
    configure_file(/usr/share/doc/${package}/copyright licences/${name} COPYONLY)
  endif()
endforeach()
# Two parts of LLVM have their notices only at the top of their headers.
foreach(name ConvertUTF xxhash)
  file(READ ${LLVM_INCLUDE_DIR}/llvm/Support/${name}.h text)
  string(REGEX REPLACE "#ifndef.*" "" text "${text}")
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/licences/${name} "${text}")
endforeach()
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/licences DESTINATION ${documents})

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME warpcc-${PROJECT_VERSION}-linux-x86_64)
set(CPACK_STRIP_FILES ON)
include(CPack)
