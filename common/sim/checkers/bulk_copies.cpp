/// @file
/// Bulk and tensor copies whose sizes, addresses, maps or coordinates break the rules.
#include <fmt/ranges.h>

#include "sim/checkers/checker.hpp"
#include "sim/device/bulk_faults.hpp"

namespace warpschool::sim {
namespace {

/// Such as "64 x 8", with the innermost dimension first, as the encoder takes them.
template <class T>
std::string shape_of(const PerDimension<T>& sizes, const TensorMap& map) {
  return fmt::format("{}", fmt::join(std::span(sizes).first(map.rank), " x "));
}

class BulkCopies : public Checker {
 public:
  using Checker::Checker;

  void on_bad_bulk_copy(const BadBulkCopy& bad) override {
    report::Finding finding = describe(bad);
    if (const TensorMap* map = bad.map) {
      const auto strides = std::span(map->strides).first(map->rank - 1);
      finding.notes.push_back(note(
          map->encoded_at,
          fmt::format(
              "this map describes {} elements of {}{}, in boxes of {}", shape_of(map->sizes, *map),
              name_of_type(*map),
              strides.empty() ? "" : fmt::format(" with strides of {} bytes", fmt::join(strides, " and ")),
              shape_of(map->box, *map))));
    }
    diagnostics.add(finding);
  }

 private:
  using Reason = BadBulkCopy::Reason;

  static std::string_view name_of_type(const TensorMap& map) { return sim::name_of(map.type); }

  [[nodiscard]] std::vector<report::Note> at(const BadBulkCopy& bad, const std::string& what) const {
    return {note(bad.actor.line, who(bad.actor) + " " + what)};
  }

  /// Such as "byte 64 of shared `tile`".
  [[nodiscard]] std::string start_of(const BadBulkCopy& bad) const {
    const auto offset = static_cast<int64_t>(bad.address - bad.region->address - bad.region->label.begin);
    return fmt::format("byte {} of {}", offset, name_of(bad.region->label));
  }

  static std::string box_at(const BadBulkCopy& bad) {
    return fmt::format("the box at ({})", fmt::join(bad.corner, ", "));
  }

  [[nodiscard]] report::Finding describe(const BadBulkCopy& bad) const {
    switch (bad.reason) {
      case Reason::ragged_size:
        return {
            Kind::misaligned, "a bulk copy's size is no multiple of 16 bytes",
            at(bad, "asks for " + counted(bad.bytes, "byte")),
            "A bulk copy moves only whole chunks of 16 bytes, and any other size is undefined. The size is "
            "in bytes and not in elements. Pad the buffers, or move the last few elements with plain loads "
            "and stores."};
      case Reason::misaligned: return describe_misalignment(bad);
      case Reason::outside:
      case Reason::tensor_outside: return describe_overrun(bad);
      case Reason::distant_mbarrier:
        return {Kind::bad_pointer, "a bulk copy's mbarrier is not in the block that it copies to",
                at(bad, fmt::format("copies to {} of one block, and names an mbarrier of another",
                                    name_of(bad.region->label))),
                "A copy reports its bytes to the block that receives them. Map both addresses to that block, "
                "with `mapa` or map_shared_rank()."};
      case Reason::tensor_unmapped:
        return {
            Kind::bad_pointer, "a tensor map's address is not in device memory",
            at(bad, fmt::format("copies {} of a tensor whose address {}", box_at(bad),
                                bad.map->address == 0 ? "is null" : "belongs to no device allocation")),
            "The encoder does not look at the memory, so the fault shows only now. Give it the pointer that "
            "cudaMalloc has set, and not the host's copy of the data or the address of that pointer."};
      case Reason::misaligned_corner:
        return {
            Kind::misaligned, "a box starts at no multiple of 16 bytes",
            at(bad, fmt::format("copies {}, whose rows start at byte {} of the tensor's", box_at(bad),
                                int64_t{bad.corner[0]} * static_cast<int64_t>(size_of(bad.map->type)))),
            fmt::format("A GPU ends the kernel with an illegal instruction. The first coordinate is the "
                        "innermost one, the column, and here it must be a multiple of {}. For a halo, round "
                        "it down and make the box wider.",
                        bulk_chunk_bytes / size_of(bad.map->type))};
      case Reason::negative_corner:
        return {Kind::out_of_bounds, "a tensor store starts before its tensor",
                at(bad, "writes " + box_at(bad)),
                "A store is clipped at the far edges of its tensor, but only a load may have a negative "
                "coordinate. A GPU ends the kernel with an illegal instruction."};
      case Reason::other_rank:
        return {
            Kind::crash, "a tensor copy and its map differ in their dimensions",
            at(bad, fmt::format("gives {} for a map of {}", counted(bad.corner.size(), "coordinate"),
                                counted(bad.map->rank, "dimension"))),
            fmt::format("The instruction must have a coordinate for each dimension: use its .{}d form, or "
                        "change tensorRank.",
                        bad.map->rank)};
      case Reason::no_such_reduction:
        return {
            Kind::crash, "a tensor reduction does not exist for its map's type",
            at(bad, fmt::format("reduces {} elements with .{}", name_of_type(*bad.map), bad.operation)),
            "The type comes from the map, so the compiler cannot check it, and a GPU ends the kernel with an "
            "illegal instruction. PTX's manual has the table, under cp.reduce.async.bulk.tensor."};
      default: return describe_bad_map(bad);
    }
  }

  [[nodiscard]] report::Finding describe_misalignment(const BadBulkCopy& bad) const {
    const bool is_misplaced =
        bad.region->label.space == Space::shared && bad.region->address % bad.alignment != 0;
    return {Kind::misaligned,
            fmt::format("misaligned bulk copy {} {}", bad.action == Action::load ? "from" : "to",
                        name_of(bad.region->label)),
            at(bad, fmt::format("starts it at {}, which lies {} past a multiple of {}", start_of(bad),
                                counted(bad.address % bad.alignment, "byte"), bad.alignment)),
            fmt::format("{}, or a GPU ends the kernel. {}",
                        bad.map != nullptr ? "A box must start at a multiple of 128 bytes in shared memory"
                                           : "Both addresses of a bulk copy must be multiples of 16 bytes",
                        is_misplaced ? fmt::format("This array starts at no such multiple: declare it with "
                                                   "alignas({}).",
                                                   bad.alignment)
                                     : "Is each row, tile or stage before this one such a multiple long?")};
  }

  [[nodiscard]] report::Finding describe_overrun(const BadBulkCopy& bad) const {
    const Label& memory = bad.region->label;
    const bool is_before =
        static_cast<int64_t>(bad.address - bad.region->address) < static_cast<int64_t>(memory.begin);
    const char* verb = bad.action == Action::load ? "reads" : "writes";
    const char* advice =
        "The size is in bytes and not in elements. Is the last tile shorter than the others?";
    if (bad.reason == Reason::tensor_outside) {
      advice =
          "TMA clips a box to the sizes in its map, and knows nothing of the allocation. Those sizes go from "
          "the "
          "innermost dimension outwards, so columns come before rows. They count elements, and the strides "
          "bytes.";
    } else if (bad.map != nullptr && bad.map->row_pitch() != bad.map->row_bytes()) {
      advice =
          "Under a swizzle, each row of a box takes the swizzle's whole span in shared memory, even if it is "
          "shorter. Choose the swizzle that is as wide as a row.";
    } else if (bad.map != nullptr) {
      advice =
          "The box's size comes from the map, and all of it needs room, even where it hangs over the "
          "tensor's "
          "edge. Make boxDim and the tile agree.";
    }
    return {
        Kind::out_of_bounds,
        fmt::format("a bulk copy {} {} {}", verb, is_before ? "before the start of" : "past the end of",
                    name_of(memory)),
        at(bad, fmt::format("copies {}, which {} {} from {} on, but that has only {}",
                            bad.map != nullptr ? box_at(bad) : "in bulk", verb, counted(bad.bytes, "byte"),
                            start_of(bad), counted(memory.end - memory.begin, "byte"))),
        advice};
  }

  [[nodiscard]] report::Finding describe_bad_map(const BadBulkCopy& bad) const {
    if (bad.reason == Reason::map_unreachable) {
      const char* where = bad.region == nullptr                      ? "an address that is not device memory"
                          : bad.region->label.space == Space::shared ? "an address in shared memory"
                                                                     : "the address of its own local copy";
      return {
          Kind::bad_pointer, "a tensor map lies where TMA cannot read it",
          at(bad, fmt::format("gives {} as the map", where)),
          "A map must lie in the kernel's parameters, or in constant or global memory. Pass it by value as "
          "`const __grid_constant__ CUtensorMap`: without __grid_constant__, taking a parameter's address "
          "copies it to local memory. Hand it on to device functions by pointer or reference."};
    }
    if (bad.reason == Reason::map_misaligned) {
      return {Kind::misaligned, "misaligned tensor map",
              at(bad, fmt::format("gives {} as the map, which lies {} past a multiple of {}", start_of(bad),
                                  counted(bad.address % bad.alignment, "byte"), bad.alignment)),
              "TMA reads a map only at such a multiple. Keep it in a variable or an array of the type "
              "CUtensorMap, which is aligned."};
    }
    return {
        Kind::bad_pointer, "a tensor copy is given something that is not a tensor map",
        at(bad, fmt::format("gives {} as the map, but no encoded map lies there", start_of(bad))),
        "Was cuTensorMapEncodeTiled called, and did it return CUDA_SUCCESS? Were all 128 bytes copied here "
        "afterwards? The instruction takes the address of the map, and not that of the tensor."};
  }
};

const RegisterChecker<BulkCopies> bulk_copies;

}  // namespace
}  // namespace warpschool::sim
