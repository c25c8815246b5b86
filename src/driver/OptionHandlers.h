// The effects that rows of the option table name.
#pragma once

#include "driver/Options.h"

#include <llvm/Support/Error.h>

namespace warpcc::effect {

template <auto Field> llvm::Error set(Options &options, llvm::StringRef) {
  options.*Field = true;
  return llvm::Error::success();
}

template <auto Field> llvm::Error store(Options &options, llvm::StringRef value) {
  options.*Field = value.str();
  return llvm::Error::success();
}

/// For an effect that cannot fail, written as a lambda.
template <auto Change> llvm::Error change(Options &options, llvm::StringRef value) {
  Change(options, value.str());
  return llvm::Error::success();
}

/// A string as a template argument.
template <size_t Size> struct Word {
  constexpr Word(const char (&letters)[Size]) { std::copy_n(letters, Size, text); }
  char text[Size] = {};
};

/// Adds one argument for another tool: `Prefix`, then the value if there is one.
template <Arguments Options::*To, Word Prefix>
llvm::Error pass(Options &options, llvm::StringRef value) {
  (options.*To).push_back(Prefix.text + value.str());
  return llvm::Error::success();
}

/// Splits a value as the shell that nvcc hands it to would.
void appendWords(Arguments &to, llvm::StringRef value);
template <Arguments Options::*To> llvm::Error passWords(Options &options, llvm::StringRef value) {
  appendWords(options.*To, value);
  return llvm::Error::success();
}

llvm::Error stopAt(Options &options, FinalPhase finalPhase);
template <FinalPhase Stop> llvm::Error stopAt(Options &options, llvm::StringRef) {
  return stopAt(options, Stop);
}

llvm::Error parseBool(llvm::StringRef value, bool &result);
template <bool NumericMode::*Field> llvm::Error numeric(Options &options, llvm::StringRef value) {
  options.explicitNumericFields.push_back(Field);
  return parseBool(value, options.gpu.numeric.*Field);
}

/// For an effect that takes `true` or `false`, written as a lambda.
template <auto Change> llvm::Error toggle(Options &options, llvm::StringRef value) {
  bool on = false;
  if (llvm::Error error = parseBool(value, on))
    return error;
  Change(options, on);
  return llvm::Error::success();
}

/// Adds `prefix` and a name for each of Clang's warnings that nvcc knows as `number`.
void setDiagnostic(Options &options, llvm::StringRef prefix, llvm::StringRef number);
template <Word Prefix> llvm::Error diagnostic(Options &options, llvm::StringRef number) {
  setDiagnostic(options, Prefix.text, number);
  return llvm::Error::success();
}

llvm::Error cudart(Options &options, llvm::StringRef value);
llvm::Error defaultStream(Options &options, llvm::StringRef kind);
llvm::Error deviceOptimization(Options &options, llvm::StringRef value);
llvm::Error deviceRuntime(Options &options, llvm::StringRef linkage);
llvm::Error disableOptimization(Options &options, llvm::StringRef name);
llvm::Error useFastMath(Options &options, llvm::StringRef);
llvm::Error frontEndOption(Options &options, llvm::StringRef flag);
llvm::Error generateCode(Options &options, llvm::StringRef specification);
llvm::Error help(Options &options, llvm::StringRef format);
llvm::Error hostCompiler(Options &options, llvm::StringRef value);
llvm::Error hostOptimization(Options &options, llvm::StringRef level);
llvm::Error language(Options &options, llvm::StringRef name);
llvm::Error linkerOption(Options &options, llvm::StringRef value);
llvm::Error machine(Options &options, llvm::StringRef bits);
llvm::Error maxRegisters(Options &options, llvm::StringRef count);
llvm::Error stackProtector(Options &options, llvm::StringRef value);
llvm::Error standard(Options &options, llvm::StringRef name);
llvm::Error threads(Options &options, llvm::StringRef count);
llvm::Error warningsAsErrors(Options &options, llvm::StringRef kind);

} // namespace warpcc::effect
