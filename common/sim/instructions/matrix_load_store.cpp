/// @file
/// Fragments to and from memory: `ldmatrix`, `stmatrix`, `wmma.load` and `wmma.store`; and `movmatrix`.
///
/// They wait for the whole warp, but like a shuffle they order no memory. A row of `ldmatrix` or `stmatrix`
/// counts as accessed by the lane that gives its address, and an element of `wmma` by the lane that holds it.
#include "sim/exec/access.hpp"
#include "sim/instructions/memory_modifiers.hpp"
#include "sim/instructions/warp_matrix.hpp"

namespace warpschool::sim {
namespace {

/// The bytes in a row of a tile. A tensor core's loads from shared memory move whole rows.
constexpr int tile_row_bytes = 16;

/// Ends the kernel. An address that lies in no array at all is reported as that instead.
[[noreturn]] void stop_at_matrix(Step& step, MatrixFault::Reason reason, int lane, const Register& base,
                                 int alignment, int element_bits, uint32_t stride = 0) {
  uint64_t address = base.bits[lane] + step.instruction->offset;
  if (step.instruction->space == Space::shared)
    address = step.executor.generic_address(address, base.provenance[lane]);
  const Region& region = *locate(step, lane, address, 1, Action::load).first;
  step.executor.device().announce(&Observer::on_matrix_fault,
                                  MatrixFault{reason, Actor::in(step.place(), lane), step.instruction->name,
                                              region, address, alignment, element_bits, stride});
  if (reason == MatrixFault::Reason::wrong_space) throw KernelFault{KernelFault::Kind::illegal_address};
  throw KernelFault{reason == MatrixFault::Reason::lanes_disagree ? KernelFault::Kind::failure
                                                                  : KernelFault::Kind::misaligned_address};
}

/// Loads or stores a few neighbouring elements for each lane of the step, at the address in its first input.
/// @param step   The instruction.
/// @param matrix Where the elements go to, or come from.
/// @param count  How many for each lane. They fill whole bytes.
/// @param firsts The place in the matrix of each lane's first.
/// @param apart  How far apart they are there.
template <Action action>
void access_elements(Step& step, WarpMatrix& matrix, int count, const PerLane<int>& firsts, int apart) {
  const int bits = matrix.element_bits;
  const size_t element_bytes = std::max(bits / 8, 1);
  const size_t width = count * bits / 8;
  uint64_t* const elements = matrix.elements().data();
  for (Accesses accesses(step, action, width); accesses.next();) {
    Region& region = *accesses.region;
    if (region.label.space == Space::local)
      stop_at_matrix(step, MatrixFault::Reason::wrong_space, first_lane(accesses.lanes), step.in(0), 1, bits);
    for_each_lane(accesses.lanes, [&](int lane) {
      const size_t offset = accesses.offsets[lane];
      std::array<uint8_t, tile_row_bytes + sizeof(uint64_t)>
          bytes{};  // Each element is moved as a whole word.
      if (action == Action::load) std::memcpy(bytes.data(), region.data + offset, width);
      for (int i = 0; i < count; ++i) {
        uint64_t& element = elements[firsts[lane] + i * apart];
        if (action == Action::load) {
          std::memcpy(&element, &bytes[i * bits / 8], sizeof element);
          element >>= i * bits % 8;
        } else {
          std::memcpy(&bytes[i * bits / 8], &element, sizeof element);
        }
      }
      if (action == Action::store) {
        std::memcpy(region.data + offset, bytes.data(), width);
        region.taints.define(offset, width);
      }

      if (action == Action::load ? region.taints.is_all_defined() : matrix.is_all_defined()) return;
      for (int i = 0; i < count; ++i) {
        const int place = firsts[lane] + i * apart;
        const size_t at = offset + i * bits / 8;
        if (action == Action::store) {
          region.taints.set(at, element_bytes, matrix.taint(place));
        } else if (!region.taints.is_defined(at)) {
          matrix.set_taint(place, taint_of_load(step, lane, region, at, element_bytes));
        }
      }
    });
  }
}

/// The bit of Instruction::variant for `.trans` and `.col`. For `wmma`, Instruction::target is the
/// MatrixRole.
constexpr uint32_t by_columns = 1;

/// `ldmatrix` and `stmatrix` move 1, 2 or 4 tiles of 8 by 8 elements, each in one register. Each eight lanes
/// give the addresses of one tile's rows.
template <Action action>
void move_tiles(Step& step) {
  const Instruction& instruction = *step.instruction;
  const auto tiles = static_cast<int>(instruction.outputs.size() + instruction.inputs.size() - 1);
  WarpMatrix matrix({.rows = 8 * tiles, .columns = 8, .run = 2, .band_rows = 8}, 16);
  if (action == Action::store) matrix.read_registers(step, 1);

  const Register& base = step.in(0);
  step.lanes = all_lanes >> (warp_size - 8 * tiles);
  const LaneMask misaligned = step.lanes & ~base.undefined & lanes_where([&](int lane) {
                                return (base.bits[lane] + instruction.offset) % tile_row_bytes != 0;
                              });
  if (misaligned != 0)
    stop_at_matrix(step, MatrixFault::Reason::misaligned_row, first_lane(misaligned), base, tile_row_bytes,
                   16);

  const LaneMask elsewhere = lanes_where([&](int lane) { return !is_shared_pointer(base.bits[lane]); });
  if (const LaneMask wrong = step.lanes & ~base.undefined & elsewhere;
      instruction.space != Space::shared && wrong != 0)
    stop_at_matrix(step, MatrixFault::Reason::wrong_space, first_lane(wrong), base, tile_row_bytes, 16);

  const bool transposes = instruction.variant == by_columns;
  PerLane<int> firsts;
  for (int lane = 0; lane < warp_size; ++lane) firsts[lane] = lane / 8 * 64 + lane % 8 * (transposes ? 1 : 8);
  access_elements<action>(step, matrix, 8, firsts, transposes ? 8 : 1);
  step.lanes = all_lanes;
  if (action == Action::load) matrix.write_registers(step);
}

template <Action action>
Handler decode_tiles(Decoder& decoder) {
  const std::optional<uint32_t> doublings = decoder.take_one_of({"x1", "x2", "x4"});
  if (!doublings || !decoder.take("m8n8") || decoder.type() != "b16") return nullptr;
  Instruction& instruction = decoder.instruction;
  instruction.variant = decoder.take("trans") ? by_columns : 0;
  take_space(decoder);
  decoder.read_address(action == Action::load ? 1 : 0);
  action == Action::load ? decoder.write(0) : decoder.read(1);
  if (instruction.outputs.size() + instruction.inputs.size() - 1 != 1U << *doublings) return nullptr;
  return decode_aligned(decoder, action == Action::load ? "`ldmatrix`" : "`stmatrix`", move_tiles<action>);
}

void transpose_tile(Step& step) {
  WarpMatrix tile({.rows = 8, .columns = 8, .run = 2, .band_rows = 8}, 16);
  WarpMatrix transposed({.rows = 8, .columns = 8, .run = 2, .band_rows = 8, .is_transposed = true}, 16);
  tile.read_registers(step, 0);
  for (int place = 0; place < 64; ++place) {
    transposed.elements()[place] = tile.elements()[place];
    if (tile.taint(place) != defined) transposed.set_taint(place, tile.taint(place));
  }
  transposed.write_registers(step);
}

Handler decode_transpose(Decoder& decoder) {
  if (!decoder.take("m8n8") || !decoder.take("trans") || decoder.type() != "b16") return nullptr;
  return decoder.plain(decode_aligned(decoder, "`movmatrix`", transpose_tile));
}

/// The inputs of `wmma.load` and `wmma.store`. The first is a spare register, for each lane's own address.
enum WmmaInput : size_t { own_address, matrix_address, matrix_stride, first_stored };

/// Ends the kernel unless all lanes name the same matrix, and all its lines are aligned.
void check_matrix(Step& step, int line_length, int element_bits) {
  using Reason = MatrixFault::Reason;
  const Register& base = step.in(matrix_address);
  const Register& stride = step.in(matrix_stride);
  require_defined(step, base, UndefinedUse::Use::address);
  require_defined(step, stride, UndefinedUse::Use::address);
  // The guide asks for 32 bytes at the start, which NVIDIA's own samples do not keep to.
  const int alignment = std::min(tile_row_bytes, line_length * element_bits / 8);
  const auto stop = [&](Reason reason, int lane) {
    stop_at_matrix(step, reason, lane, base, alignment, element_bits, stride.bits[lane]);
  };
  const uint64_t significant = step.instruction->space == Space::shared ? UINT32_MAX : UINT64_MAX;
  const LaneMask others = lanes_where([&](int lane) {
    return ((base.bits[lane] ^ base.bits[0]) & significant) != 0 ||
           static_cast<uint32_t>(stride.bits[lane] ^ stride.bits[0]) != 0;
  });
  if (others != 0) stop(Reason::lanes_disagree, first_lane(others));
  if (stride.bits[0] * element_bits % (alignment * 8) != 0) stop(Reason::bad_stride, 0);
  if ((base.bits[0] + step.instruction->offset) % alignment != 0) stop(Reason::misaligned_start, 0);
}

/// A *line* of a matrix lies in one piece in memory: a row, or with `by_columns` a column.
template <Action action>
void move_fragments(Step& step) {
  const MatrixForm form = MatrixForm::of(step);
  const auto role = static_cast<MatrixRole>(step.instruction->target);
  const bool lines_are_columns = step.instruction->variant == by_columns;
  WarpMatrix matrix(form.layout(role, form.d), width_of(form.d));
  check_matrix(step, lines_are_columns ? matrix.layout.rows : matrix.layout.columns, matrix.element_bits);
  if (action == Action::store) matrix.read_registers(step, first_stored);

  // Where its runs cross the lines, a factor of 16 bits is read along them, as the card does before it
  // transposes each tile. Any other matrix is then moved an element at a time.
  FragmentLayout order = matrix.layout;
  if (lines_are_columns && role != MatrixRole::accumulator && matrix.element_bits == 16) {
    order.is_transposed = true;
    order.band_rows = 8;
  }
  const int count = order.is_transposed == lines_are_columns ? order.run : 1;

  const Register& base = step.in(matrix_address);
  const uint64_t stride = static_cast<uint32_t>(step.in(matrix_stride).bits[0]);
  Register& addresses = step[step.instruction->inputs[own_address]];
  addresses.undefined = 0;
  addresses.provenance = base.provenance;
  const MatrixCell down = order.cell_of(4, 0);
  const MatrixCell across = order.cell_of(1, 0);
  for (int index = 0; index < order.size(); index += count) {
    const MatrixCell first = order.cell_of(0, index);
    PerLane<int> firsts;
    for (int lane = 0; lane < warp_size; ++lane) {
      const int row = first.row + lane / 4 * down.row + lane % 4 * across.row;
      const int column = first.column + lane / 4 * down.column + lane % 4 * across.column;
      const uint64_t element = lines_are_columns ? column * stride + row : row * stride + column;
      addresses.bits[lane] = base.bits[0] + element * matrix.element_bits / 8;
      firsts[lane] = matrix.place_of({row, column});
    }
    access_elements<action>(step, matrix, count, firsts, lines_are_columns ? matrix.layout.columns : 1);
  }
  if (action == Action::load) matrix.write_registers(step);
}

Handler decode_fragments(Decoder& decoder) {
  const bool loads = decoder.take("load");
  if (!loads && !decoder.take("store")) return nullptr;
  const std::optional<uint32_t> operand = decoder.take_one_of({"a", "b", loads ? "c" : "d"});
  const std::optional<uint32_t> is_column_major = decoder.take_one_of({"row", "col"});
  std::optional<MatrixForm> form = take_shape(decoder);
  const std::vector<Element> types = take_elements(decoder);
  if (!operand || !is_column_major || !form || types.size() != 1) return nullptr;
  form->d = types[0];
  const auto role = static_cast<MatrixRole>(*operand);
  const FragmentLayout layout = form->layout(role, form->d);
  const bool lines_are_columns = (*is_column_major == 1) != (role == MatrixRole::b);  // PTX's B is k by n.
  if (layout.columns % (4 * layout.run) != 0 || (width_of(form->d) < 8 && lines_are_columns)) return nullptr;

  Instruction& instruction = decoder.instruction;
  instruction.target = *operand;
  instruction.variant = lines_are_columns ? by_columns : 0;
  take_space(decoder);
  decoder.read(decoder.builder.slot_of({.name = "_"}, "u64"));
  decoder.read_address(loads ? 1 : 0);
  if (decoder.operand_count() == 3) {
    decoder.read(2);
  } else {
    decoder.read(decoder.builder.constant(lines_are_columns ? layout.rows : layout.columns));
  }
  loads ? decoder.write(0) : decoder.read(1);
  const int registers = WarpMatrix::register_count(layout, width_of(form->d));
  if (!loads && std::ssize(instruction.inputs) != int{first_stored} + registers) return nullptr;
  decoder.read(decoder.builder.constant(std::bit_cast<uint64_t>(*form)));
  return loads ? decode_aligned(decoder, "`load_matrix_sync`", move_fragments<Action::load>)
               : decode_aligned(decoder, "`store_matrix_sync`", move_fragments<Action::store>);
}

const Opcodes matrix_load_store_opcodes = {
    {"ldmatrix", decode_tiles<Action::load>},
    {"stmatrix", decode_tiles<Action::store>},
    {"movmatrix", decode_transpose},
    {"wmma", decode_fragments},
};

}  // namespace
}  // namespace warpschool::sim
