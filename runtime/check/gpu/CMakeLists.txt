# What `warpcc run` links into a GPU program to explain its failed calls: an object, and the linker
# flags that route every call of the runtime API through it.
execute_process(COMMAND nm --defined-only --extern-only --format=just-symbols
                        ${WARPCC_CUDA_PATH}/lib64/libcudart_static.a
                OUTPUT_VARIABLE names COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" names "${names}")
list(FILTER names INCLUDE REGEX "^cuda[A-Z]")
# These return no error, or one that an earlier call has had. The launch guard tests whether the last
# one exists, which a wrapper would hide.
list(FILTER names EXCLUDE REGEX
     "^cuda(GetError|.*LastError|CreateChannelDesc|GetDriverEntryPointByVersion)")
list(TRANSFORM names REPLACE ".+" "-Wl,--wrap=\\0\n" OUTPUT_VARIABLE flags)
list(JOIN flags "" flags)
file(CONFIGURE OUTPUT ${WARPCC_RESOURCE_DIR}/failed-calls.flags CONTENT "${flags}")
list(TRANSFORM names REPLACE ".+" "WRAP(\\0)\n")
list(JOIN names "" names)
file(CONFIGURE OUTPUT Calls.inc CONTENT "${names}")

add_library(failed-calls-objects OBJECT FailedCalls.cpp ../OlderLibstdcxx.cpp ../Trace.cpp)
target_include_directories(failed-calls-objects PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(failed-calls-objects SYSTEM PRIVATE ${WARPCC_CUDA_PATH}/include
                           ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(failed-calls-objects PRIVATE ${WARPCC_PACKABLE_FLAGS})
set_target_properties(failed-calls-objects PROPERTIES POSITION_INDEPENDENT_CODE ON)

set(object ${WARPCC_RESOURCE_DIR}/failed-calls.o)
add_custom_command(
  OUTPUT ${object}
  COMMAND ld -r --force-group-allocation -z noexecstack $<TARGET_OBJECTS:failed-calls-objects>
          ${BACKTRACE_ARCHIVE} -o ${object}
  COMMAND objcopy --strip-debug --wildcard --keep-global-symbol=__wrap_* ${object}
  DEPENDS failed-calls-objects $<TARGET_OBJECTS:failed-calls-objects>
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(failed-calls ALL DEPENDS ${object})
