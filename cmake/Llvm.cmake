# Clang and LLVM, linked statically: start-up takes 4 ms against 23 ms with the shared libraries.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(ZLIB REQUIRED)
# Compiles the parts of the runtime that warpcc reads as LLVM bitcode or assembly.
set(WARPCC_CLANG ${LLVM_TOOLS_BINARY_DIR}/clang++ --gcc-install-dir=${WARPCC_GCC_DIRECTORY})

# Debian's CMake targets pull in the shared library, so the archives are named directly.
execute_process(
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-config --link-static --libnames
          x86 nvptx passes option coverage lto linker irprinter objcopy frontenddriver frontendhlsl
          frontendopenmp windowsdriver plugins
  OUTPUT_VARIABLE llvm_archives OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(llvm_archives)
list(FILTER llvm_archives EXCLUDE REGEX Polly)
set(clang_archives CodeGen RewriteFrontend Frontend Driver Options Serialization Parse Sema Analysis
    AnalysisLifetimeSafety APINotes Edit ASTMatchers AST Rewrite Lex Basic Support)
list(TRANSFORM clang_archives REPLACE "(.+)" "libclang\\1.a")
set(archives ${clang_archives} ${llvm_archives})
list(TRANSFORM archives PREPEND ${LLVM_LIBRARY_DIR}/)

add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(llvm INTERFACE ${archives} libz.a libzstd.a pthread)
target_link_options(llvm INTERFACE -B${LLVM_TOOLS_BINARY_DIR} -fuse-ld=lld -no-pie LINKER:--gc-sections)

# All that uses LLVM is the compiler's, so the runtime that enters users' programs stays as it is.
option(WARPCC_SANITIZE "Build the compiler for AddressSanitizer, UBSan and libFuzzer" OFF)
if(WARPCC_SANITIZE)
  target_compile_options(llvm INTERFACE -O1 -gline-tables-only -fno-sanitize-recover=all
    -fsanitize=address,undefined,fuzzer-no-link -fsanitize-address-outline-instrumentation)
  target_link_options(llvm INTERFACE -fsanitize=address,undefined)
else()
  # libgcc stays shared: its archive would need a newer glibc than anything else here does.
  target_link_options(llvm INTERFACE -static-libstdc++)
endif()
