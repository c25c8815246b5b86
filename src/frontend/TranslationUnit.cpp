#include "frontend/TranslationUnit.h"

#include "frontend/BackendDiagnostics.h"
#include "frontend/CanonicalOrder.h"
#include "frontend/DiagnosticRecorder.h"
#include "frontend/HostMacros.h"
#include "frontend/IncludedFiles.h"
#include "frontend/KernelSymbols.h"
#include "frontend/LaunchConstants.h"
#include "frontend/RelocatableSymbols.h"
#include "frontend/cache/CachedHeaders.h"
#include "frontend/dialect/Dialect.h"
#include "support/Error.h"

#include <clang/CodeGen/BackendUtil.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Rewrite/Frontend/Rewriters.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/BuryPointer.h>

using llvm::Error;

namespace warpcc {
namespace {

class PreprocessAction : public clang::PreprocessorFrontendAction {
public:
  PreprocessAction(std::string &result, IncludeCollector &includes)
      : out(result), includes(includes) {}

private:
  void ExecuteAction() override {
    clang::CompilerInstance &compiler = getCompilerInstance();
    includes.attachToPreprocessor(compiler.getPreprocessor());
    const clang::PreprocessorOutputOptions &options = compiler.getPreprocessorOutputOpts();
    if (options.RewriteIncludes)
      clang::RewriteIncludesInInput(compiler.getPreprocessor(), &out, options);
    else
      clang::DoPrintPreprocessedInput(compiler.getPreprocessor(), &out, options);
  }

  llvm::raw_string_ostream out;
  IncludeCollector &includes;
};

} // namespace

/// One parse and all that comes of it.
struct Attempt {
  Attempt(const clang::CompilerInvocation &invocation, clang::DiagnosticOptions &options)
      : recorder(options), parse{std::make_shared<clang::CompilerInvocation>(invocation),
                                 llvm::vfs::getRealFileSystem()} {
    context.setDiscardValueNames(invocation.getCodeGenOpts().DiscardValueNames);
  }

  /// Adds to the hooks that the cache has set.
  void aimAtIr(cache::CachedHeaders *headers) {
    parse.makeConsumer = [this](clang::CompilerInstance &compiler) {
      includes.attachToPreprocessor(compiler.getPreprocessor());
      reportBackendDiagnostics(context, compiler.getDiagnostics());
      std::unique_ptr consumer = clang::CreateLLVMCodeGen(
          compiler, compiler.getFrontendOpts().Inputs.front().getFile(), context);
      generator = consumer.get();
      return consumer;
    };
    parse.after = [this, headers](clang::CompilerInstance &compiler) {
      if (generator->GetModule() && !compiler.getDiagnostics().hasErrorOccurred()) {
        putInCanonicalOrder(*generator, compiler.getSourceManager());
        kernels = collectKernelSignatures(compiler.getASTContext(), *generator);
      }
      dialect::completeModule(compiler, *generator);
      if (compiler.getLangOpts().CUDAIsDevice && compiler.getLangOpts().GPURelocatableDeviceCode)
        mendRelocatableSymbols(*generator);
      if (compiler.getLangOpts().CUDAIsDevice && generator->GetModule() &&
          !compiler.getDiagnostics().hasErrorOccurred())
        noteLaunchConstants(compiler.getASTContext(), *generator);
      if (headers)
        headers->examine(compiler, recorder.hasDiagnosticInCachedFile());
      module = generator->ReleaseModule();
    };
  }

  Error status() const { return recorder.getNumErrors() ? reportedError() : Error::success(); }

  DiagnosticRecorder recorder;
  IncludeCollector includes;
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module;
  std::vector<KernelSignature> kernels;
  Parse parse;
  clang::CodeGenerator *generator = nullptr;
};

struct TranslationUnit::State {
  std::vector<std::string> arguments, hostArguments;
  clang::DiagnosticOptions diagnosticOptions;
  DiagnosticRecorder driverRecorder{diagnosticOptions};
  std::unique_ptr<clang::CompilerInvocation> invocation;
  /// It holds the memory that the attempt's compiler reads cached headers from.
  std::optional<cache::CachedHeaders> headers;
  std::unique_ptr<Attempt> attempt;
  std::string preprocessed;

  std::unique_ptr<clang::CompilerInvocation> createInvocation(llvm::ArrayRef<std::string> words) {
    auto argv = llvm::map_to_vector(words, [](const std::string &word) { return word.c_str(); });
    clang::CreateInvocationOptions driver;
    driver.VFS = llvm::vfs::getRealFileSystem();
    driver.Diags = clang::CompilerInstance::createDiagnostics(
        *driver.VFS, diagnosticOptions, &driverRecorder, /*ShouldOwnClient=*/false);
    // The toolkit is newer than any that Clang knows of, and none of its knowledge is used.
    driver.Diags->setSeverityForGroup(clang::diag::Flavor::WarningOrError, "unknown-cuda-version",
                                      clang::diag::Severity::Ignored);
    return clang::createInvocation(argv, driver);
  }

  Error runDriver() {
    invocation = createInvocation(arguments);
    std::unique_ptr host = hostArguments.empty() ? nullptr : createInvocation(hostArguments);
    if (!invocation || driverRecorder.getNumErrors())
      return reportedError();
    if (host)
      adoptHostMacros(*invocation, *host);
    // The macro redirects the toolkit's calls, but Clang writes the launch in a kernel's stub itself.
    for (const auto &[macro, isUndefinition] : invocation->getPreprocessorOpts().Macros)
      if (llvm::StringRef(macro).split('=').first == "CUDA_API_PER_THREAD_DEFAULT_STREAM" &&
          !invocation->getLangOpts().CUDAIsDevice)
        invocation->getLangOpts().GPUDefaultStream =
            isUndefinition ? clang::LangOptions::GPUDefaultStreamKind::Legacy
                           : clang::LangOptions::GPUDefaultStreamKind::PerThread;
    diagnosticOptions = invocation->getDiagnosticOpts();
    return Error::success();
  }

  Attempt &startAttempt() {
    attempt.reset();
    attempt = std::make_unique<Attempt>(*invocation, diagnosticOptions);
    return *attempt;
  }

  /// Returns false if the text has to be read after all.
  bool parseWithCache() {
    while (headers->prepare(startAttempt().parse)) {
      attempt->aimAtIr(&*headers);
      if (!attempt->parse.runOrRecover(attempt->recorder)) {
        llvm::BuryPointer(std::move(attempt));
        return false;
      }
      if (!headers->accept())
        continue;
      for (const cache::Entry *entry : headers->entries())
        for (const cache::FileDependencies::File &file : entry->fileDependencies.files)
          attempt->includes.add(file.path, file.isSystem);
      return true;
    }
    return false;
  }
};

TranslationUnit::TranslationUnit(std::vector<std::string> arguments,
                                 std::vector<std::string> hostArguments)
    : state(std::make_unique<State>()) {
  state->arguments = std::move(arguments);
  state->hostArguments = std::move(hostArguments);
}

TranslationUnit::~TranslationUnit() = default;

Error TranslationUnit::preprocess() {
  if (Error error = state->runDriver())
    return error;
  Attempt &attempt = state->startAttempt();
  attempt.parse.createCompiler(attempt.recorder);
  PreprocessAction action(state->preprocessed, attempt.includes);
  attempt.parse.compiler->ExecuteAction(action);
  return attempt.status();
}

Error TranslationUnit::generateIr(cache::HeaderCache *cache) {
  if (Error error = state->runDriver())
    return error;
  if (cache)
    state->headers.emplace(*cache, *state->invocation);
  llvm::scope_exit logging([&] {
    if (cache)
      state->headers->writeLog();
  });
  if (!cache || !state->parseWithCache()) {
    Attempt &attempt = state->startAttempt();
    attempt.aimAtIr(nullptr);
    attempt.parse.run(attempt.recorder);
  }
  if (Error error = state->attempt->status())
    return error;
  if (cache)
    state->headers->noteSuccess();
  if (!state->invocation->getLangOpts().CUDAIsDevice)
    nameStubsAsKernels(module());
  return Error::success();
}

Error TranslationUnit::cacheHeader(cache::HeaderCache &cache, llvm::StringRef header) {
  if (Error error = state->runDriver())
    return error;
  cache::CachedHeaders(cache, *state->invocation).warm(header);
  return Error::success();
}

llvm::Expected<std::string> TranslationUnit::emitObject() {
  clang::CompilerInstance &compiler = *state->attempt->parse.compiler;
  llvm::SmallString<0> object;
  clang::emitBackendOutput(compiler, compiler.getCodeGenOpts(), module().getDataLayoutStr(),
                           &module(), clang::Backend_EmitObj, compiler.getVirtualFileSystemPtr(),
                           std::make_unique<llvm::raw_svector_ostream>(object));
  if (Error error = state->attempt->status())
    return error;
  return std::string(object);
}

const std::string &TranslationUnit::preprocessedText() const { return state->preprocessed; }
llvm::Module &TranslationUnit::module() { return *state->attempt->module; }

llvm::MutableArrayRef<KernelSignature> TranslationUnit::getKernels() {
  return state->attempt->kernels;
}
void TranslationUnit::abandon() { llvm::BuryPointer(std::move(state->attempt)); }

std::vector<IncludedFile> TranslationUnit::includedFiles() const {
  return state->attempt->includes.list(
      state->invocation->getFrontendOpts().Inputs.front().getFile());
}

bool TranslationUnit::hasErrors() const { return state->attempt->recorder.getNumErrors() != 0; }

std::vector<Diagnostic> TranslationUnit::takeDiagnostics() {
  std::vector<Diagnostic> diagnostics = state->driverRecorder.take();
  if (state->attempt)
    llvm::append_range(diagnostics, state->attempt->recorder.take());
  return diagnostics;
}

} // namespace warpcc
