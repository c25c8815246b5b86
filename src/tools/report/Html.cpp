#include "support/Workspace.h"
#include "tools/Text.h"
#include "tools/report/Formats.h"
#include "tools/report/Json.h"
#include "tools/report/Wording.h"

#include <llvm/ADT/MapVector.h>

namespace json = llvm::json;

namespace warpcc {

llvm::Expected<std::string> htmlOf(llvm::ArrayRef<KernelReport> kernels,
                                   const Comparison &comparison) {
  // Lines of PTX name their file by its position here.
  llvm::MapVector<llvm::StringRef, size_t> files;
  json::Array described, sources;
  for (const KernelReport &kernel : kernels) {
    json::Array ptx;
    for (const auto &[place, text] : kernel.ptx)
      ptx.push_back(json::Array{files.try_emplace(place.file, files.size()).first->second,
                                place.line, validUtf8(text)});
    json::Object object = jsonOf(kernel);
    object["short_name"] = validUtf8(tableName(kernel));
    object["launch_text"] = describeLaunch(kernel);
    object["usual"] = &kernel.usualOccupancy() - kernel.occupancy.data();
    object["ptx"] = std::move(ptx);
    described.push_back(std::move(object));
  }
  // A `#line` may name a file that is not there.
  for (const auto &[path, position] : files)
    sources.push_back(
        json::Object{{"path", validUtf8(path)},
                     {"text", validUtf8(llvm::expectedToOptional(readFile(path)).value_or(""))}});
  return pageWithData(
      "report/page.html",
      json::Object{{"kernels", std::move(described)},
                   {"sources", std::move(sources)},
                   {"removed", json::Array(llvm::map_range(comparison.removed, validUtf8))}});
}

} // namespace warpcc
