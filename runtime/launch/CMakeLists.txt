# The launch guard, as assembly that the compiler appends to host code. That costs a compile far less
# than generating it from IR each time. Its labels must not clash with those of the code around it.
file(GLOB headers CONFIGURE_DEPENDS *.h)
set(guard ${WARPCC_RESOURCE_DIR}/guard.s)
add_custom_command(
  OUTPUT ${guard}
  COMMAND ${WARPCC_CLANG} -std=c++23 -O2 -fPIC -fvisibility=hidden -fno-exceptions -fno-addrsig
          -fno-verbose-asm -fno-ident -Wall -Wextra -Wno-missing-field-initializers -Werror
          -I${PROJECT_SOURCE_DIR} -isystem ${WARPCC_CUDA_PATH}/include
          -S ${CMAKE_CURRENT_SOURCE_DIR}/Guard.cpp -o Guard.s
  COMMAND sed -e "s/\\.L/.Lguard/g" -e "/\\.file/d" -e "$ a .text" Guard.s > ${guard}
  DEPENDS Guard.cpp ${headers}
  VERBATIM)
add_custom_target(launch-guard ALL DEPENDS ${guard})
