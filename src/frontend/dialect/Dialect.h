// nvcc's CUDA differs from Clang's. This directory makes Clang read nvcc's, in one parse:
//
//   the tokens        Tokens.cpp, Pragmas.cpp
//   the rules         the files that define the functions of Hooks.h
//   the module        the steps of `completeModule`
//   the diagnostics   Diagnostics.cpp, MigrationHints.cpp, Warnings.cpp
#pragma once

namespace clang {
class CodeGenerator;
class CompilerInstance;
} // namespace clang

namespace warpcc::dialect {

/// Call this once the preprocessor exists, and before the parse.
void prepareParse(clang::CompilerInstance &compiler);

/// Call this after the parse, while the generator still owns its module.
void completeModule(clang::CompilerInstance &compiler, clang::CodeGenerator &generator);

} // namespace warpcc::dialect
