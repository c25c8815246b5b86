#include "cpu/Lowering.h"

#include "support/Error.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace warpcc::cpu {

std::string fullPath(const DILocation &location) {
  SmallString<128> path(location.getFilename());
  sys::path::make_absolute(location.getDirectory(), path);
  return std::string(path);
}

bool Lowering::isUsers(const DILocation &location) const {
  SmallString<128> path(fullPath(location));
  sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return location.getLine() && none_of(options.systemDirectories, [&](StringRef directory) {
           return path.starts_with(directory);
         });
}

const DILocation *Lowering::usersFrame(const DILocation *location) const {
  while (location && !isUsers(*location) && location->getInlinedAt())
    location = location->getInlinedAt();
  return location;
}

static std::string describe(const DILocation *location) {
  if (!location)
    return "";
  // Clang writes a path outside the working directory relative to the part that the two share.
  const DICompileUnit *unit = location->getScope()->getSubprogram()->getUnit();
  bool isRelative = location->getDirectory() == unit->getDirectory();
  std::string file = isRelative ? location->getFilename().str() : fullPath(*location);
  return location->getLine() ? file + ":" + std::to_string(location->getLine()) : file;
}

Constant *Lowering::site(const DebugLoc &location) {
  std::string text = describe(usersFrame(location));
  if (text.empty())
    return ConstantPointerNull::get(PointerType::getUnqual(module.getContext()));
  Constant *&string = sites[text];
  if (!string)
    string = addString(module, text);
  return string;
}

/// Searches outwards through uses and calls for a line that the user wrote.
const DILocation *Lowering::placeOf(const Value &value) const {
  const DILocation *nearest = nullptr;
  SmallSetVector<const Value *, 8> candidates;
  candidates.insert(&value);
  for (size_t i = 0; i < candidates.size(); ++i) {
    const DILocation *location = nullptr;
    const auto *function = dyn_cast<Function>(candidates[i]);
    if (DISubprogram *source = function ? function->getSubprogram() : nullptr)
      location = DILocation::get(module.getContext(), source->getLine(), 0, source);
    if (const auto *instruction = dyn_cast<Instruction>(candidates[i])) {
      location = usersFrame(instruction->getDebugLoc());
      candidates.insert(instruction->getFunction());
    } else {
      // The newest use comes first.
      candidates.insert_range(reverse(to_vector(candidates[i]->users())));
    }
    if (location && isUsers(*location))
      return location;
    nearest = nearest ? nearest : location;
  }
  return nearest;
}

std::string Lowering::formatLocation(const Value &where) const { return describe(placeOf(where)); }

void Lowering::refuse(const Value &where, const Twine &message) {
  std::string place = formatLocation(where);
  std::string text = ((place.empty() ? module.getSourceFileName() : place) + ": " + message).str();
  if (!is_contained(refusals, text))
    refusals.push_back(text);
}

Error Lowering::takeRefusals() {
  Error all = Error::success();
  for (const std::string &text : std::exchange(refusals, {}))
    all = joinErrors(std::move(all), userError("{0}", text));
  return all;
}

GlobalVariable *addConstant(Module &module, Constant *value) {
  auto *constant =
      new GlobalVariable(module, value->getType(), true, GlobalValue::PrivateLinkage, value);
  constant->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  return constant;
}

GlobalVariable *addString(Module &module, StringRef text) {
  return addConstant(module, ConstantDataArray::getString(module.getContext(), text));
}

std::vector<Instruction *> snapshot(Function &function) {
  auto all = make_pointer_range(instructions(function));
  return {all.begin(), all.end()};
}

} // namespace warpcc::cpu
