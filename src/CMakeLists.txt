# Parsing LLVM's and Clang's headers is most of a file's compile time, so each layer reuses one of
# two precompiled headers.
function(add_precompiled_headers name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE llvm)
  list(TRANSFORM ARGN REPLACE "(.+)" "<\\1.h>")
  target_precompile_headers(${name} PRIVATE ${ARGN})
endfunction()

add_precompiled_headers(llvm_headers
  llvm/Analysis/LoopInfo llvm/Analysis/OptimizationRemarkEmitter
  llvm/Analysis/ScalarEvolutionExpressions llvm/Analysis/TargetTransformInfo
  llvm/Analysis/ValueTracking llvm/IR/Dominators llvm/IR/IRBuilder llvm/IR/InstIterator
  llvm/IR/IntrinsicInst llvm/IR/IntrinsicsNVPTX llvm/IR/Module llvm/IR/PassManager
  llvm/IR/PatternMatch llvm/Passes/PassBuilder llvm/Support/FileSystem llvm/Support/FormatVariadic
  llvm/Support/JSON llvm/Transforms/Utils/Cloning)
add_precompiled_headers(clang_headers
  clang/AST/ASTContext clang/AST/Attr clang/Frontend/CompilerInstance clang/Lex/Preprocessor
  clang/Sema/Sema llvm/IR/Module)

# A layer is a directory. It may use only the layers that it names.
function(add_layer name headers)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/Main\\.cpp$")
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${ARGN})
  target_precompile_headers(${name} REUSE_FROM ${headers})
  group_sources_by_directory(${name})
endfunction()

add_layer(support llvm_headers llvm)
add_layer(passes llvm_headers support)
add_layer(gpu llvm_headers passes)
add_layer(cpu llvm_headers passes)
add_layer(frontend clang_headers support)
add_layer(driver llvm_headers frontend gpu cpu)
add_layer(tools llvm_headers driver)
target_include_directories(tools SYSTEM PRIVATE ${WARPCC_CUDA_PATH}/include)
target_include_directories(driver SYSTEM PRIVATE ${WARPCC_CUDA_PATH}/include)
target_compile_definitions(driver PRIVATE WARPCC_VERSION="${PROJECT_VERSION}")
# These use LLVM's namespace, where their neighbors use Clang's.
set_source_files_properties(frontend/CanonicalOrder.cpp frontend/OpenMp.cpp
                            frontend/dialect/ManagedVariables.cpp PROPERTIES UNITY_GROUP ir)

# The linker routes Clang's calls of some of its own functions to the dialect.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS frontend/dialect/Hooks.h)
file(STRINGS frontend/dialect/Hooks.h hooks REGEX "^WARPCC_HOOK")
list(TRANSFORM hooks REPLACE "WARPCC_HOOK.(.+)," "LINKER:--wrap=\\1")
target_link_options(frontend INTERFACE ${hooks})

add_executable(warpcc tools/Main.cpp)
target_link_libraries(warpcc PRIVATE tools)
set_target_properties(warpcc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(warpcc cpu-runtime device-library failed-calls launch-guard
                 openmp-library warpcc-profile)
install(TARGETS warpcc)

# For scripts/optimize.sh.
add_executable(warpcc-with-relocations EXCLUDE_FROM_ALL tools/Main.cpp)
target_link_libraries(warpcc-with-relocations PRIVATE tools)
target_link_options(warpcc-with-relocations PRIVATE LINKER:--emit-relocs)

function(add_manual format path)
  set(file ${PROJECT_BINARY_DIR}/share/${path})
  cmake_path(GET file PARENT_PATH directory)
  file(MAKE_DIRECTORY ${directory})
  add_custom_command(TARGET warpcc POST_BUILD COMMAND warpcc --help=${format} > ${file})
endfunction()
add_manual(man man/man1/warpcc.1)
add_manual(bash bash-completion/completions/warpcc)
add_manual(zsh zsh/site-functions/_warpcc)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ DESTINATION share)

# `nvcc` is for builds that have that name written in. driver/Plan.h says what the other is for.
file(MAKE_DIRECTORY ${WARPCC_RESOURCE_DIR}/bin)
foreach(name nvcc warpcc-step)
  file(CREATE_LINK ../../../bin/warpcc ${WARPCC_RESOURCE_DIR}/bin/${name} SYMBOLIC)
endforeach()

# The notes and web pages that the tools read as they run.
file(GLOB_RECURSE tool_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/tools
     tools/*.txt tools/*.html)
foreach(file ${tool_files})
  configure_file(tools/${file} ${WARPCC_RESOURCE_DIR}/${file} COPYONLY)
endforeach()
