/// @file
/// Checks and computes matrix products.
///
/// cuBLAS promises no order of its sums. They are made in double here, and rounded once to the type of C.
#include "sim/cublas/products.hpp"

#include "sim/cublas/operands.hpp"
#include "sim/device/byte_ranges.hpp"

namespace warpschool::sim::cublas {
namespace {

constexpr const char* advice_on_order =
    "cuBLAS is column-major, so a leading dimension is the distance from one column to the next. For "
    "row-major "
    "C = A B, ask for C^T = B^T A^T: pass n, m, k, then B with n, A with k, and C with n.";

/// Describes a matrix that is `rows` by `columns` after its operation.
/// @throws BadCall
Matrix matrix_of(char letter, const GemmArgument& argument, cublasOperation_t operation, int rows,
                 int columns) {
  const char lower = static_cast<char>(std::tolower(letter));
  require_value(operation == CUBLAS_OP_N || operation == CUBLAS_OP_T || operation == CUBLAS_OP_C,
                fmt::format("trans{} is none of CUBLAS_OP_N, CUBLAS_OP_T and CUBLAS_OP_C", lower));
  if (operation != CUBLAS_OP_N) std::swap(rows, columns);
  require_value(argument.leading >= std::max(rows, 1),
                fmt::format("{} is stored as {} by {}, so ld{} must be at least {}, and it is {}. {}", letter,
                            rows, columns, lower, std::max(rows, 1), argument.leading, advice_on_order));
  return {{letter},
          argument.start,
          argument.type,
          static_cast<size_t>(rows),
          static_cast<size_t>(columns),
          static_cast<size_t>(argument.leading),
          fmt::format("{} by {} with ld{} = {}", rows, columns, lower, argument.leading),
          advice_on_order};
}

/// Reads op(matrix).
Numbers load_factor(const Operands& operands, const Matrix& matrix, cublasOperation_t operation) {
  Numbers stored = operands.load(matrix);
  if (operation == CUBLAS_OP_N) return stored;
  Numbers transposed = stored;
  for (size_t column = 0; column < matrix.columns; ++column) {
    for (size_t row = 0; row < matrix.rows; ++row) {
      transposed.values[row * matrix.columns + column] = stored.values[column * matrix.rows + row];
      transposed.taints[row * matrix.columns + column] = stored.taints[column * matrix.rows + row];
    }
  }
  return transposed;
}

/// Adds alpha a b to c. An element becomes undefined if its row of a or its column of b holds such a number.
void add_product(Numbers& c, Number alpha, const Numbers& a, const Numbers& b, size_t m, size_t n, size_t k) {
  std::vector<Taint> row_taints(m, alpha.taint);
  for (size_t i = 0; i < m * k; ++i) row_taints[i % m] = joined(row_taints[i % m], a.taints[i]);
  std::vector<double> sums;
  for (size_t column = 0; column < n; ++column) {
    sums.assign(m, 0);
    Taint column_taint = defined;
    for (size_t step = 0; step < k; ++step) {
      const double* a_column = &a.values[step * m];
      const double factor = b.values[column * k + step];
      column_taint = joined(column_taint, b.taints[column * k + step]);
      for (size_t row = 0; row < m; ++row) sums[row] += a_column[row] * factor;
    }
    for (size_t row = 0, index = column * m; row < m; ++row, ++index) {
      c.values[index] += alpha.value * sums[row];
      c.taints[index] = joined(c.taints[index], joined(row_taints[row], column_taint));
    }
  }
}

ByteRanges::Range bytes_of_column(const Matrix& matrix, size_t column) {
  return {matrix.address(column), matrix.address(column) + matrix.rows * size_of(matrix.type)};
}

/// The work of a call whose arguments have been accepted.
struct Products {
  Gemm gemm;
  Matrix a, b, c;
  Scalar alpha, beta;

  void operator()(Device& /*device*/, const Actor& call) const {
    const Operands operands(call);
    const Number scale = operands.load(alpha);
    const Number keep = operands.load(beta);
    // As in every BLAS, what is multiplied by an alpha or a beta of zero is not read, and may be anything.
    const bool reads_factors = gemm.k > 0 && (scale.value != 0 || scale.taint != defined);
    const bool reads_c = keep.value != 0 || keep.taint != defined;
    const std::vector<Matrix> all_a = reads_factors ? batch_of(operands, a, gemm.a) : std::vector<Matrix>();
    const std::vector<Matrix> all_b = reads_factors ? batch_of(operands, b, gemm.b) : std::vector<Matrix>();
    const std::vector<Matrix> all_c = batch_of(operands, c, gemm.c);

    for (size_t i = 0; i < all_c.size(); ++i) {
      const size_t count = c.rows * c.columns;
      Numbers result = reads_c ? operands.load(all_c[i])
                               : Numbers{std::vector<double>(count), std::vector(count, defined)};
      for (size_t index = 0; reads_c && index < count; ++index) {
        result.values[index] *= keep.value;
        result.taints[index] = joined(result.taints[index], keep.taint);
      }
      if (reads_factors) {
        const Numbers left = load_factor(operands, all_a[i], gemm.a_operation);
        add_product(result, scale, left, load_factor(operands, all_b[i], gemm.b_operation), gemm.m, gemm.n,
                    gemm.k);
      }
      operands.store(all_c[i], result);
    }
    check_overlaps(operands, all_c, all_a, all_b);
  }

  [[nodiscard]] std::vector<Matrix> batch_of(const Operands& operands, const Matrix& first,
                                             const GemmArgument& argument) const {
    std::vector<Matrix> matrices(gemm.batch, first);
    std::vector<const void*> pointers;
    if (gemm.has_pointer_arrays)
      pointers = operands.load_pointers(first.name + "array", argument.start, gemm.batch);
    for (size_t i = 0; i < matrices.size(); ++i) {
      const uint64_t strided = first.address() + i * argument.stride * size_of(first.type);
      matrices[i].start = gemm.has_pointer_arrays ? pointers[i] : reinterpret_cast<const void*>(strided);
      if (gemm.batch > 1) matrices[i].name += fmt::format("[{}]", i);
    }
    return matrices;
  }

  static void check_overlaps(const Operands& operands, const std::vector<Matrix>& outputs,
                             const std::vector<Matrix>& all_a, const std::vector<Matrix>& all_b) {
    const Matrix& first = outputs.front();
    ByteRanges written;
    for (const Matrix& output : outputs) {
      for (size_t column = 0; column < output.columns; ++column) written.add(bytes_of_column(output, column));
    }
    written.sort();
    size_t bytes = 0;
    for (const auto& [begin, end] : written.ranges()) bytes += end - begin;
    if (bytes < outputs.size() * first.rows * first.columns * size_of(first.type))
      return operands.report_overlap("one C of the batch", "another");

    for (const std::vector<Matrix>* inputs : {&all_a, &all_b}) {
      for (const Matrix& input : *inputs) {
        for (size_t column = 0; column < input.columns; ++column) {
          if (written.first_in(bytes_of_column(input, column)))
            return operands.report_overlap("C", input.name);
        }
      }
    }
  }
};

}  // namespace

void queue_products(const Actor& call, const Context& context, const Gemm& gemm) {
  require_value(
      std::min({gemm.m, gemm.n, gemm.k}) >= 0,
      fmt::format("m, n and k are {}, {} and {}, and none may be negative", gemm.m, gemm.n, gemm.k));
  require_value(gemm.batch >= 0, "the batch's count is negative");
  const Operands operands(call);
  const Products products{gemm,
                          matrix_of('A', gemm.a, gemm.a_operation, gemm.m, gemm.k),
                          matrix_of('B', gemm.b, gemm.b_operation, gemm.k, gemm.n),
                          matrix_of('C', gemm.c, CUBLAS_OP_N, gemm.m, gemm.n),
                          operands.take_scalar(context, "alpha", gemm.alpha, gemm.scalar_type),
                          operands.take_scalar(context, "beta", gemm.beta, gemm.scalar_type)};
  if (gemm.m == 0 || gemm.n == 0 || gemm.batch == 0) return;
  const bool needs_factors = gemm.k > 0 && products.alpha.copied != 0.0;
  require_value(!needs_factors || (gemm.a.start != nullptr && gemm.b.start != nullptr), "A or B is null");
  require_value(gemm.c.start != nullptr, "C is null");
  submit(work_in(context, call), Computation{products});
}

}  // namespace warpschool::sim::cublas
