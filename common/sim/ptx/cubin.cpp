/// @file
/// The section `.nv.info` is a list of attributes, one of which pairs a function's symbol with its registers.
#include "sim/ptx/cubin.hpp"

#include <elf.h>

#include <cstdint>
#include <cstring>
#include <stdexcept>

namespace warpschool::ptx {
namespace {

struct AttributeHeader {
  uint8_t format;
  uint8_t attribute;
  uint16_t size;  ///< Of what follows, for `sized_format`. In other formats this is the value itself.
};

struct RegisterCount {
  uint32_t symbol;
  int32_t registers;
};

constexpr uint8_t sized_format = 4;
constexpr uint8_t register_count_attribute = 0x2f;

/// @throws std::out_of_range, as string_view::substr() does.
template <class Record>
Record record_at(std::string_view bytes, size_t offset) {
  if (bytes.substr(offset).size() < sizeof(Record)) throw std::out_of_range("the cubin is cut short");
  Record record{};
  std::memcpy(&record, bytes.data() + offset, sizeof record);
  return record;
}

class ElfFile {
 public:
  explicit ElfFile(std::string_view bytes) : bytes_(bytes), header_(record_at<Elf64_Ehdr>(bytes, 0)) {}

  /// The contents of the section with this name; empty if there is none.
  [[nodiscard]] std::string_view section(std::string_view name) const {
    const std::string_view names = contents_of(section_header(header_.e_shstrndx));
    for (size_t index = 0; index < header_.e_shnum; ++index) {
      if (string_at(names, section_header(index).sh_name) == name) return contents_of(section_header(index));
    }
    return {};
  }

  static std::string_view string_at(std::string_view table, size_t offset) {
    return table.substr(offset, table.find('\0', offset) - offset);
  }

 private:
  [[nodiscard]] Elf64_Shdr section_header(size_t index) const {
    return record_at<Elf64_Shdr>(bytes_, header_.e_shoff + index * sizeof(Elf64_Shdr));
  }
  [[nodiscard]] std::string_view contents_of(const Elf64_Shdr& section) const {
    return bytes_.substr(section.sh_offset, section.sh_size);
  }

  std::string_view bytes_;
  Elf64_Ehdr header_;
};

RegisterCounts counts_in(const ElfFile& file) {
  const std::string_view attributes = file.section(".nv.info");
  const std::string_view symbols = file.section(".symtab");
  const std::string_view names = file.section(".strtab");
  RegisterCounts counts;
  for (size_t at = 0; at < attributes.size();) {
    const auto header = record_at<AttributeHeader>(attributes, at);
    at += sizeof header;
    if (header.format != sized_format) continue;
    if (header.attribute == register_count_attribute) {
      const auto count = record_at<RegisterCount>(attributes, at);
      const auto symbol = record_at<Elf64_Sym>(symbols, count.symbol * sizeof(Elf64_Sym));
      counts.emplace(ElfFile::string_at(names, symbol.st_name), count.registers);
    }
    at += header.size;
  }
  return counts;
}

}  // namespace

RegisterCounts register_counts(std::string_view cubin) {
  try {
    return cubin.starts_with(ELFMAG) ? counts_in(ElfFile(cubin)) : RegisterCounts{};
  } catch (const std::out_of_range&) {
    return {};
  }
}

}  // namespace warpschool::ptx
