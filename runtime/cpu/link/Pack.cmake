# Packs the CPU runtime into one object whose sections form a single COMDAT group.
#
# Build systems often link with plain g++ and name NVIDIA's libcudart_static.a, so the only way
# into the link is inside the user's own objects. Each of them carries this group, and the linker
# keeps one copy. The group defines every name in libcudart_static.a that a program can use, so
# that archive is never opened. Names that we do not implement are defined as Refusals.s says.

cmake_minimum_required(VERSION 4.4)

function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(defined_symbols result file pattern)
  run(nm --defined-only --extern-only --format=just-symbols ${file})
  string(REPLACE "\n" ";" names "${output}")
  list(FILTER names INCLUDE REGEX "${pattern}")
  set(${result} ${names} PARENT_SCOPE)
endfunction()

# Everything but the interface becomes local, so that our copies of Boost and of the standard
# library's templates never meet the program's.
run(ld -r --force-group-allocation -z noexecstack ${OBJECTS} ${ARCHIVES} -o merged.o)
run(objcopy --wildcard --keep-global-symbol=cuda* --keep-global-symbol=__cuda*
    --keep-global-symbol=__warpcc* --keep-global-symbol=v12_* --remove-section=.comment merged.o)

defined_symbols(provided merged.o "^(__)?cuda")
defined_symbols(missing ${CUDART} "^cuda")
list(REMOVE_ITEM missing ${provided})
run(${COMPILER} -E -P ${DRIVER_HEADER})
string(REGEX MATCHALL "CUresult +cu[A-Za-z0-9_]+" driver "${output}")
list(TRANSFORM driver REPLACE "CUresult +" "")
list(APPEND missing ${driver})
list(REMOVE_DUPLICATES missing)
list(JOIN missing "\n" text)
file(WRITE ${MISSING} "${text}\n")
list(JOIN missing ", " text)
file(WRITE Missing.s "refuse ${text}\n")

run(${COMPILER} -c -I. ${CMAKE_CURRENT_LIST_DIR}/Refusals.s -o refusals.o)
run(ld -r -z noexecstack --discard-locals refusals.o merged.o -o whole.o)

# For CUDA 12, the entry points of api/Cuda12.cpp take over their names.
defined_symbols(old whole.o "^v12_")
list(TRANSFORM old REPLACE "v12_(.+)" "--localize-symbol=\\1" OUTPUT_VARIABLE giveWay)
list(TRANSFORM old REPLACE "v12_(.+)" "--redefine-sym=\\0=\\1" OUTPUT_VARIABLE takeOver)
run(objcopy ${giveWay} whole.o whole-12.o)
run(objcopy ${takeOver} whole-12.o)
run(objcopy --wildcard --localize-symbol=v12_* whole.o)
run(${GROUP_SECTIONS} whole.o ${PACKED})
run(${GROUP_SECTIONS} whole-12.o ${PACKED_12})
