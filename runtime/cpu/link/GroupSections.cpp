// group-sections IN OUT: puts all sections of a relocatable ELF object into the one COMDAT group
// that it already has. No binutils tool does this. It runs only while warpcc is built.
#include <elf.h>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <iterator>
#include <span>
#include <string_view>
#include <vector>

int main(int argc, char **argv) {
  if (argc != 3) {
    std::cerr << "usage: group-sections IN OUT\n";
    return 1;
  }
  std::ifstream input(argv[1], std::ios::binary);
  std::vector<char> file(std::istreambuf_iterator<char>(input), {});
  if (file.size() < sizeof(Elf64_Ehdr)) {
    std::cerr << argv[1] << ": not an object\n";
    return 1;
  }
  const auto &header = *reinterpret_cast<Elf64_Ehdr *>(file.data());
  std::span sections(reinterpret_cast<Elf64_Shdr *>(&file[header.e_shoff]), header.e_shnum);
  const char *names = &file[sections[header.e_shstrndx].sh_offset];
  if (std::ranges::count(sections, Elf64_Word{SHT_GROUP}, &Elf64_Shdr::sh_type) != 1 ||
      sections[1].sh_type != SHT_GROUP) {
    std::cerr << argv[1] << ": its first section must be its only group\n";
    return 1;
  }

  std::vector<Elf32_Word> group{GRP_COMDAT};
  for (Elf32_Word index = 2; index < sections.size(); ++index) {
    Elf64_Shdr &section = sections[index];
    if (section.sh_type == SHT_SYMTAB || section.sh_type == SHT_STRTAB ||
        std::string_view(names + section.sh_name).starts_with(".note.GNU-stack"))
      continue;
    section.sh_flags |= SHF_GROUP;
    group.push_back(index);
  }
  sections[1].sh_offset = file.size();
  sections[1].sh_size = std::span(group).size_bytes();

  std::ofstream output(argv[2], std::ios::binary);
  output.write(file.data(), file.size());
  output.write(reinterpret_cast<const char *>(group.data()), sections[1].sh_size);
  output.close();
  return output ? 0 : 1;
}
