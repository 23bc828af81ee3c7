/// @file
/// The matrices, vectors and single numbers of a call: where they lie, and checked access to them.
#pragma once

#include "sim/cublas/call.hpp"

namespace warpschool::sim::cublas {

/// The size in bytes of one number.
size_t size_of(cudaDataType type);

/// A matrix in column-major order. A vector is one row, whose increment is the leading dimension.
struct Matrix {
  std::string name;                ///< The parameter's, such as "A".
  const void* start = nullptr;     ///< Its first element.
  cudaDataType type = CUDA_R_32F;  ///< Of its elements.
  size_t rows = 1;                 ///< The length of a column.
  size_t columns = 1;              ///< How many columns.
  size_t leading = 1;              ///< The elements from one column's start to the next.
  std::string shape;               ///< How findings describe all that, such as "4 by 6, with lda = 4".
  const char* advice = "";         ///< What to try if it overruns its buffer.

  /// The address of a column's first element.
  [[nodiscard]] uint64_t address(size_t column = 0) const {
    return reinterpret_cast<uint64_t>(start) + column * leading * size_of(type);
  }
};

/// A number, which may be undefined. A double holds that of any type exactly.
struct Number {
  double value = 0;       ///< What it is.
  Taint taint = defined;  ///< Where it came from, if it is undefined.
};

/// The taint of a result that is computed from two numbers.
inline Taint joined(Taint first, Taint second) {
  return first != defined ? first | computed : second != defined ? second | computed : defined;
}

/// The numbers of a matrix, column after column with no gaps.
struct Numbers {
  std::vector<double> values;  ///< What they are.
  std::vector<Taint> taints;   ///< One for each.
};

/// A single number that goes in, such as alpha. The handle's pointer mode says where it lies.
struct Scalar {
  Matrix place;                  ///< Where.
  std::optional<double> copied;  ///< Its value, if it lay on the host, where the call has read it at once.
};

/// Reads and writes a call's operands, tells the checkers of it, and words what is wrong with their pointers.
class Operands : public Checker {
 public:
  /// For one call, or for the work that it has queued.
  explicit Operands(const Actor& call) : Checker(runtime().diagnostics), call_(call) {}

  /// During the call: takes an argument such as alpha.
  /// @throws BadCall if it is null.
  [[nodiscard]] Scalar take_scalar(const Context& context, const char* name, const void* pointer,
                                   cudaDataType type) const;

  /// Reads a single number.
  /// @throws KernelFault
  [[nodiscard]] Number load(const Scalar& scalar) const;

  /// Reads a matrix.
  /// @throws KernelFault
  [[nodiscard]] Numbers load(const Matrix& matrix) const;

  /// Reads an array of pointers.
  /// @throws KernelFault
  [[nodiscard]] std::vector<const void*> load_pointers(const std::string& name, const void* array,
                                                       size_t count) const;

  /// Rounds numbers to a matrix's type and writes them.
  /// @throws KernelFault
  void store(const Matrix& matrix, const Numbers& numbers) const;

  /// Writes a single result, which the pointer mode may have put in the host's own memory.
  /// @throws KernelFault
  void store_result(const Matrix& place, Number result, bool may_be_on_host) const;

  /// Reports that an output shares memory with another operand.
  void report_overlap(const std::string& output, const std::string& other) const;

 private:
  Region& touch(const Matrix& matrix, Action action) const;
  [[noreturn]] void fail(const report::Finding& finding,
                         KernelFault::Kind kind = KernelFault::Kind::illegal_address) const;
  [[nodiscard]] Taint taint_at(const Region& region, size_t offset, size_t bytes) const;

  const Actor& call_;
};

}  // namespace warpschool::sim::cublas
