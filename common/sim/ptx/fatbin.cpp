/// @file
/// Walks a fat binary: one header, then entries that each have a header and a payload.
#include "sim/ptx/fatbin.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string>
#include <utility>

#include "sim/ptx/syntax.hpp"

namespace warpschool::ptx {
namespace {

struct FileHeader {
  uint32_t magic;
  uint16_t version;
  uint16_t header_size;
  uint64_t payload_size;
};

struct EntryHeader {
  uint16_t kind;
  uint16_t version;
  uint32_t header_size;
  uint64_t payload_size;
  uint32_t compressed_size;  ///< 0 when the payload is plain.
  uint32_t unused;
  uint32_t code_version;
  uint32_t architecture;
};

constexpr uint32_t fatbin_magic = 0xBA55ED50;
constexpr uint16_t ptx_entry = 1;
constexpr uint16_t cubin_entry = 2;

/// Reads a header and its payload from the front of `bytes`, and moves past both.
template <class Header>
std::pair<Header, std::string_view> take(std::string_view& bytes) {
  Header header{};
  if (bytes.size() >= sizeof header) std::memcpy(&header, bytes.data(), sizeof header);
  if (header.header_size < sizeof header || header.header_size > bytes.size() ||
      header.payload_size > bytes.size() - header.header_size) {
    throw ParseError("the fat binary is damaged");
  }
  const std::string_view payload = bytes.substr(header.header_size, header.payload_size);
  bytes.remove_prefix(header.header_size + header.payload_size);
  return {header, payload};
}

/// Orders the entries of a fat binary by how well they suit a card.
std::pair<int64_t, bool> preference(const PtxEntry& entry, int compute_capability) {
  if (entry.architecture > compute_capability) return {-int64_t{entry.architecture}, false};
  const std::string specific_target = ".target sm_" + std::to_string(entry.architecture) + "a";
  return {entry.architecture, entry.text.find(specific_target) != std::string_view::npos};
}

}  // namespace

std::string_view fatbin_at(const void* start) {
  FileHeader header{};
  std::memcpy(&header, start, sizeof header);
  return {static_cast<const char*>(start), header.header_size + header.payload_size};
}

std::string_view first_fatbin_in(std::string_view library) {
  const FileHeader header{.magic = fatbin_magic, .version = 1, .header_size = sizeof(FileHeader)};
  const std::string_view signature(reinterpret_cast<const char*>(&header),
                                   offsetof(FileHeader, payload_size));
  return library.substr(std::min(library.find(signature), library.size()));
}

PtxEntry find_ptx(std::string_view fatbin, int compute_capability) {
  auto [file, entries] = take<FileHeader>(fatbin);
  if (file.magic != fatbin_magic) throw ParseError("this is not a fat binary");

  PtxEntry best;
  bool any_compressed = false;
  while (!entries.empty()) {
    const auto [entry, payload] = take<EntryHeader>(entries);
    if (entry.kind != ptx_entry) continue;
    any_compressed |= entry.compressed_size != 0;
    if (entry.compressed_size != 0) continue;
    const PtxEntry found{static_cast<int>(entry.architecture), payload.substr(0, payload.find('\0'))};
    if (best.text.empty() || preference(found, compute_capability) > preference(best, compute_capability))
      best = found;
  }
  if (!best.text.empty()) return best;
  throw ParseError(any_compressed ? "its PTX is compressed; build it with --no-compress"
                                  : "it holds no PTX; build it with -arch=sm_75");
}

std::string_view find_cubin(std::string_view fatbin, int architecture) {
  for (std::string_view entries = take<FileHeader>(fatbin).second; !entries.empty();) {
    const auto [entry, payload] = take<EntryHeader>(entries);
    if (entry.kind == cubin_entry && entry.compressed_size == 0 &&
        std::cmp_equal(entry.architecture, architecture))
      return payload;
  }
  return {};
}

}  // namespace warpschool::ptx
