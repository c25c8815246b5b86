// A cubin's section .nv.info is a list of attributes. Each has a format byte, a kind byte, and 16 bits
// that are its value or the size of its data. The data of those read here is a symbol and a number.
#include "gpu/CubinResources.h"

#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/DataExtractor.h>

using namespace llvm;

namespace warpcc {

constexpr uint8_t sizedFormat = 4, frameSizeKind = 0x11, minStackSizeKind = 0x12,
                  registerCountKind = 0x2f;

void readCubinResources(StringRef cubin, StringMap<KernelResources> &resources) {
  std::optional file = expectedToOptional(object::ELF64LEObjectFile::create({cubin, ""}));
  if (!file)
    return;
  SmallVector<StringRef> symbols = {""};
  for (const object::ELFSymbolRef &symbol : file->symbols())
    symbols.push_back(expectedToOptional(symbol.getName()).value_or(""));
  for (const object::SectionRef &section : file->sections()) {
    if (expectedToOptional(section.getName()) != ".nv.info")
      continue;
    DataExtractor data(expectedToOptional(section.getContents()).value_or(""),
                       /*IsLittleEndian=*/true, /*AddressSize=*/8);
    for (uint64_t offset = 0; data.isValidOffsetForDataOfSize(offset, 4);) {
      uint8_t format = data.getU8(&offset), kind = data.getU8(&offset);
      uint16_t size = data.getU16(&offset);
      uint64_t dataOffset = offset;
      offset += format == sizedFormat ? size : 0;
      if (!is_contained({frameSizeKind, minStackSizeKind, registerCountKind}, kind))
        continue;
      uint32_t symbolIndex = data.getU32(&dataOffset), value = data.getU32(&dataOffset);
      if (symbolIndex >= symbols.size())
        continue;
      KernelResources &entry = resources[symbols[symbolIndex]];
      unsigned &field = kind == registerCountKind ? entry.registerCount : entry.stackBytes;
      field = std::max(field, value);
    }
  }
}

} // namespace warpcc
