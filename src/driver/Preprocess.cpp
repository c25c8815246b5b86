#include "driver/Preprocess.h"

#include "driver/DependencyRule.h"
#include "frontend/TranslationUnit.h"
#include "support/Parallel.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/Threading.h>

#include <deque>

using llvm::Error;

namespace warpcc {

using Sides = std::deque<TranslationUnit>;

/// `-E` shows one side, as nvcc's does. But ccache and sccache take that text for all that the
/// compile reads, and would reuse an object after a change that only another side sees. So the text
/// ends with a digest of the other sides, and with a line marker for each header of theirs.
static std::string textOfLastSide(const Sides &sides) {
  std::string text = sides.back().preprocessedText();
  bool hasLineMarkers = text.starts_with("# ");
  llvm::StringSet<> named;
  for (const IncludedFile &file : sides.back().includedFiles())
    named.insert(file.path);
  llvm::BLAKE3 digest;
  llvm::raw_string_ostream out(text);
  for (const TranslationUnit &side : llvm::drop_end(sides)) {
    digest.update(side.preprocessedText());
    for (const IncludedFile &file : side.includedFiles())
      if (hasLineMarkers && named.insert(file.path).second) {
        out << "# 1 \"";
        out.write_escaped(file.path) << (file.isSystem ? "\" 3\n" : "\"\n");
      }
  }
  out << "#pragma warpcc other_sides " << llvm::toHex(digest.final<16>(), /*LowerCase=*/true)
      << '\n';
  return text;
}

/// Each side's source with its includes written out and its macros intact, under a condition that
/// picks that side.
static std::string bundle(const PreprocessJob &job, const Sides &sides) {
  std::string text = bundleMarker.str() + "#if 0\n";
  for (auto [planned, side] : llvm::zip_equal(job.sides, sides))
    text += "#elif " + planned.condition + "\n" + side.preprocessedText() + "\n";
  return text + "#else\n#error this bundle was written for other GPU architectures\n#endif\n";
}

Error preprocessCuda(const PreprocessJob &job, const RunContext &context) {
  Sides sides;
  for (const PreprocessJob::Side &side : job.sides)
    sides.emplace_back(side.clangArguments,
                       sides.empty() ? Arguments() : job.sides.front().clangArguments);
  Error error = context.times.time("preprocess", job.source, [&] {
    return runInParallel(sides.size(), llvm::hardware_concurrency().compute_thread_count(),
                         [&](size_t index) { return sides[index].preprocess(); });
  });
  PrintedDiagnostics printed;
  for (TranslationUnit &side : sides)
    printed.printNew(side.takeDiagnostics());
  if (error)
    return error;

  if (job.finalPhase != FinalPhase::Dependencies)
    if (Error error = context.workspace.write(job.output, job.finalPhase == FinalPhase::Bundle
                                                              ? bundle(job, sides)
                                                              : textOfLastSide(sides)))
      return error;
  if (Error error = job.compileBundle ? context.run(*job.compileBundle) : Error::success())
    return error;
  if (!job.dependencies)
    return Error::success();
  return context.workspace.write(job.dependencies->path, dependencyRule(*job.dependencies, sides));
}

} // namespace warpcc
