/// @file
/// Volta's `mma.m8n8k4` on halves, in which a warp computes four products. Each belongs to a *quad pair*:
/// lanes 4q to 4q + 3, and those 16 further on.
#include "sim/instructions/half.hpp"
#include "sim/instructions/warp_matrix.hpp"

namespace warpschool::sim {
namespace {

constexpr MatrixShape quad_pair_shape{8, 8, 4};

/// The elements of one quad pair's matrix, row by row, and their taints.
struct QuadPairMatrix {
  std::array<uint64_t, 64> bits{};
  std::array<Taint, 64> taints{};
};

/// The ways in which a quad pair's 8 lanes hold a matrix.
enum class QuadPairLayout : uint8_t { factor_by_rows, factor_by_columns, halves, floats };

/// Calls `visit(lane, index, place)` for each element of a quad pair's fragments.
template <class Visit>
void for_each_element(int pair, QuadPairLayout layout, Visit visit) {
  for (int member = 0; member < 8; ++member) {
    const int lane = member / 4 * 16 + pair * 4 + member % 4;
    for (int i = 0; i < (layout < QuadPairLayout::halves ? 4 : 8); ++i) {
      const int among_floats = ((member & 5) + (i & 2)) * 8 + (member & 2) + (i & 5);
      const std::array places{member * 4 + i, ((member & 4) + i) * 4 + member % 4, member * 8 + i,
                              among_floats};
      visit(lane, i, places[static_cast<int>(layout)]);
    }
  }
}

QuadPairMatrix read_quad_pair(const Step& step, int first_input, int pair, QuadPairLayout layout) {
  const int in_register = layout == QuadPairLayout::floats ? 1 : 2;
  QuadPairMatrix matrix;
  for_each_element(pair, layout, [&](int lane, int index, int place) {
    const Register& in = step.in(first_input + index / in_register);
    matrix.bits[place] = in.bits[lane] >> index % in_register * half_bits;
    matrix.taints[place] = taint_in_use(step, in, lane);
  });
  return matrix;
}

/// From Ampere on no tensor core has this shape, and ptxas builds it from float instructions.
float sum_in_floats(const uint64_t* a, const uint64_t* b, float c, Element result) {
  const auto product = [&](int k) { return static_cast<float>(from_half(a[k]) * from_half(b[k])); };
  if (result == Element::f16) return c + (product(2) + product(3)) + (product(0) + product(1));
  return c + (0.0F + product(0) + product(1) + product(2) + product(3));
}

/// Instruction::variant has a bit for each of A and B that is held by columns.
void multiply_in_quad_pairs(Step& step) {
  const MatrixForm form = MatrixForm::of(step);
  const uint32_t by_column = step.instruction->variant;
  const int compute_capability = step.executor.device_state().spec.compute_capability;
  const auto layout_of = [](Element element) {
    return element == Element::f16 ? QuadPairLayout::halves : QuadPairLayout::floats;
  };
  for (int pair = 0; pair < 4; ++pair) {
    const QuadPairMatrix a = read_quad_pair(step, 0, pair, static_cast<QuadPairLayout>(by_column & 1));
    const QuadPairMatrix b = read_quad_pair(step, 2, pair, static_cast<QuadPairLayout>(by_column >> 1));
    QuadPairMatrix d = read_quad_pair(step, 4, pair, layout_of(form.c));
    for (size_t place = 0; place < d.bits.size(); ++place) {
      const size_t row = place / 8 * 4;
      const size_t column = place % 8 * 4;
      double value = accumulator_value(form.c, d.bits[place]);
      if (compute_capability >= 80)
        value = sum_in_floats(&a.bits[row], &b.bits[column], static_cast<float>(value), form.d);
      d.bits[place] = accumulator_bits(form.d, value);
      for (size_t k = 0; k < 4; ++k) {
        if (a.taints[row + k] != defined) d.taints[place] = a.taints[row + k];
        if (b.taints[column + k] != defined) d.taints[place] = b.taints[column + k];
      }
    }
    if (compute_capability < 80) {
      multiply_accumulate({quad_pair_shape, Element::f16, Element::f16, form.d},
                          summation_of(compute_capability, Element::f16), std::span(a.bits).first(32),
                          std::span(b.bits).first(32), d.bits);
    }

    const int in_register = form.d == Element::f16 ? 2 : 1;
    for_each_element(pair, layout_of(form.d), [&](int lane, int index, int place) {
      Register& out = step.out(index / in_register);
      const bool is_upper = index % in_register == 1;
      out.bits[lane] = is_upper ? out.bits[lane] | d.bits[place] << half_bits : d.bits[place];
      const Taint taint = d.taints[place];
      if (!is_upper || taint == defined)
        out.set_taint(lane, taint == defined ? taint : (taint & ~masked) | computed);
    });
  }
}

Handler decode_quad_pairs(Decoder& decoder) {
  std::optional<MatrixForm> form = take_shape(decoder);
  const std::vector<Element> types = take_elements(decoder);
  if (!form || form->m != 8 || form->k != 4 || types.size() != 4 || types[1] != Element::f16) return nullptr;
  form->a = form->b = Element::f16;
  form->d = types[0];
  form->c = types[3];

  std::vector<bool> is_row_major;
  for (const std::string& modifier : decoder.statement.modifiers) {
    if (modifier == "row" || modifier == "col") is_row_major.push_back(modifier == "row");
  }
  if (is_row_major.size() != 2) return nullptr;
  decoder.take("row");
  decoder.take("col");
  decoder.instruction.variant = (is_row_major[0] ? 0 : 1) | (is_row_major[1] ? 2 : 0);  // PTX's B is k by n.

  const Handler handler = decoder.plain(decode_aligned(decoder, "`mma.sync`", multiply_in_quad_pairs));
  const auto registers = [](Element element) { return element == Element::f16 ? 4U : 8U; };
  if (decoder.instruction.inputs.size() != 4 + registers(form->c) ||
      decoder.instruction.outputs.size() != registers(form->d))
    return nullptr;
  decoder.read(decoder.builder.constant(std::bit_cast<uint64_t>(*form)));
  return handler;
}

const Opcodes quad_pair_opcodes = {{"mma", decode_quad_pairs}};

}  // namespace
}  // namespace warpschool::sim
