/// @file
/// Loads and stores of whole matrices, with an address or a leading dimension that a tensor core cannot use.
#include "sim/checkers/checker.hpp"

namespace warpschool::sim {
namespace {

class Matrices : public Checker {
 public:
  using Checker::Checker;

  void on_matrix_fault(const MatrixFault& fault) override { diagnostics.add(describe(fault)); }

 private:
  [[nodiscard]] report::Finding describe(const MatrixFault& fault) const {
    const Label& memory = fault.region.label;
    const auto offset = static_cast<int64_t>(fault.address - fault.region.address);
    const std::string element = element_of(memory, offset, std::max(fault.element_bits / 8, 1));
    const int elements = fault.alignment * 8 / fault.element_bits;
    const auto at = [&](const std::string& what) {
      return std::vector{note(fault.actor.line, who(fault.actor) + " " + what)};
    };
    const auto misplaced = [&](const char* what, const std::string& cure) -> report::Finding {
      const bool array_is_misplaced = memory.space == Space::shared && offset % fault.alignment == 0;
      return {Kind::misaligned,
              fmt::format("misaligned {} for {} in {}", what, fault.operation, name_of(memory)),
              at(fmt::format("gives the address of {}, which lies {} past a multiple of {}", element,
                             counted(fault.address % fault.alignment, "byte"), fault.alignment)),
              fmt::format("A tensor core's operands move {} bytes at a time, and a GPU may end the kernel if "
                          "those are not aligned. {}",
                          fault.alignment,
                          array_is_misplaced ? "A shared array is aligned only for its own element type, and "
                                               "this one starts at no such multiple. Declare it with "
                                               "__align__(32)."
                                             : cure)};
    };
    switch (fault.reason) {
      case MatrixFault::Reason::misaligned_row:
        return misplaced("row",
                         "Pad the rows by a multiple of 16 bytes, which is 8 halves, or swizzle whole "
                         "pieces of 16 bytes.");
      case MatrixFault::Reason::misaligned_start:
        return misplaced("matrix", fmt::format("Start each tile at a multiple of {} elements, or copy it to "
                                               "shared memory first.",
                                               elements));
      case MatrixFault::Reason::bad_stride:
        return {
            Kind::misaligned, fmt::format("misaligned leading dimension for {}", fault.operation),
            at(fmt::format(
                "gives {} as the leading dimension of the matrix at {}, which is no multiple of {}",
                fault.stride, element, elements)),
            fmt::format("The leading dimension counts the elements from one row to the next, or one column "
                        "in a column-major matrix, and each must start at a multiple of {} bytes. Pad them "
                        "to a multiple of {} elements, or copy the tile to shared memory that is so padded.",
                        fault.alignment, elements)};
      case MatrixFault::Reason::wrong_space:
        return {
            Kind::bad_pointer, fmt::format("{} cannot reach {}", fault.operation, name_of(memory)),
            at("gives the address of " + element),
            "`ldmatrix` and `stmatrix` work only on shared memory, and `wmma` on shared or global memory, "
            "since each lane gets elements that the whole warp must see. Keep the tile in a __shared__ "
            "array."};
      default:
        return {
            Kind::warp_mask, fmt::format("the lanes of a warp give {} different matrices", fault.operation),
            at(fmt::format("gives the address of {} and a leading dimension of {}, and lane 0 does not",
                           element, fault.stride)),
            "The warp moves one matrix together, so all 32 lanes must pass the same arguments; each then "
            "finds its own elements. Compute the tile's address from the warp's number, threadIdx.x / 32, "
            "and not from the thread's."};
    }
  }
};

const RegisterChecker<Matrices> matrices;

}  // namespace
}  // namespace warpschool::sim
