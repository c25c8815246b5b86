#include "gpu/Sections.h"

#include <llvm/Object/ELF.h>

namespace warpcc {

llvm::Error fillSection(std::string &object, llvm::ArrayRef<llvm::StringRef> names,
                        llvm::StringRef contents) {
  using Elf = llvm::object::ELF64LEFile;
  llvm::Expected<Elf> file = Elf::create(object);
  if (!file)
    return file.takeError();
  for (const Elf::Elf_Shdr &section : llvm::cantFail(file->sections())) {
    if (!llvm::is_contained(names, llvm::cantFail(file->getSectionName(section))))
      continue;
    // The section's one symbol is at its start, so its contents can move to the end of the file.
    auto &header = const_cast<Elf::Elf_Shdr &>(section);
    size_t offset = llvm::alignTo(object.size(), section.sh_addralign);
    header.sh_offset = offset;
    header.sh_size = contents.size();
    object.resize(offset);
    object += contents;
    break;
  }
  return llvm::Error::success();
}

} // namespace warpcc
