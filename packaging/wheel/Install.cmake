execute_process(COMMAND ${CMAKE_COMMAND} --install ${build} --prefix ${CMAKE_INSTALL_PREFIX} --strip
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)

# A wheel holds no symbolic links, so warpcc's other names become scripts.
file(SHA256 ${CMAKE_INSTALL_PREFIX}/bin/warpcc digest)
file(GLOB aliases ${CMAKE_INSTALL_PREFIX}/lib/warpcc/bin/*)
foreach(alias ${aliases})
  file(REMOVE ${alias})
  configure_file(${CMAKE_CURRENT_LIST_DIR}/alias.in ${alias} @ONLY)
endforeach()
