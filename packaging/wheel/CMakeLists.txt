# What pip builds. It brings the checkout's own build directory up to date and installs from there, so a
# wheel costs no second build. The files land in the environment's bin, lib and share, as under
# `cmake --install`: no Python stands between a build system and the compiler.
cmake_minimum_required(VERSION 4.4)
project(warpcc-wheel LANGUAGES NONE)

cmake_path(SET checkout NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
execute_process(COMMAND ${checkout}/scripts/install-packages.sh --check COMMAND_ERROR_IS_FATAL ANY)
add_custom_target(warpcc ALL
  COMMAND scripts/configure.sh
  COMMAND ${CMAKE_COMMAND} --build build --target warpcc
  WORKING_DIRECTORY ${checkout} USES_TERMINAL)

install(CODE "set(build \"${checkout}/build\")")
install(SCRIPT Install.cmake)
