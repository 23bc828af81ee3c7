/// @file
/// The CPU reference and the cases of lesson 17, sparse matrix times vector.
#include <algorithm>
#include <cmath>

#include "harness/float_sum.hpp"
#include "harness/lesson_test.hpp"
#include "lesson.hpp"

using namespace warpschool::harness;
using std::to_string;

namespace {

/// A matrix in CSR form, and the vector that it multiplies.
struct Operands {
  std::vector<int> row_start;
  std::vector<int> column;
  std::vector<float> value;
  std::vector<float> x;
};

/// Each row is a dot product, and gets the bound of its own terms. So it may be added up in any order and in
/// any number of pieces, but must not take on the rounding errors of other rows.
Problem sparse_matvec(const Operands& operands) {
  const auto& [row_start, column, value, x] = operands;
  const int rows = length(row_start) - 1;
  std::vector<float> expected(rows);
  std::vector<double> allowed(rows);
  for (int row = 0; row < rows; ++row) {
    FloatSum sum(1);  // A product rounds once, unless it is fused with its addition.
    for (int k = row_start[row]; k < row_start[row + 1]; ++k) sum.add(double{value[k]} * x[column[k]]);
    expected[row] = sum.expected();
    allowed[row] = sum.allowed();
  }
  return call_to<decltype(solve)>(in("row_start", row_start), in("column", column), in("value", value),
                                  in("x", x), out("y", expected, {.tolerance = {.each = allowed}}),
                                  scalar("rows", rows), scalar("cols", length(x)),
                                  scalar("nonzeros", length(value)));
}

/// Refuses one element of an array, as in "`column[2]` is 7, but ...".
[[noreturn]] void refuse(const std::string& name, const std::vector<int>& array, int i,
                         const std::string& why) {
  throw UsageError("`" + name + "[" + to_string(i) + "]` is " + to_string(array[i]) + ", but " + why);
}

/// Refuses whatever breaks the contract in lesson.hpp.
void require_csr(const Operands& operands) {
  const auto& [row_start, column, value, x] = operands;
  const int rows = length(row_start) - 1;
  if (rows == 0) throw UsageError("`row_start` needs at least two numbers: one for each row, and one more");
  if (row_start[0] != 0) refuse("row_start", row_start, 0, "the first row must start at 0");
  for (int row = 1; row <= rows; ++row) {
    if (row_start[row] < row_start[row - 1])
      refuse("row_start", row_start, row, "it must not be less than the one before");
  }
  if (row_start[rows] != length(value))
    refuse("row_start", row_start, rows,
           "the last must be the length of `value`, " + to_string(value.size()));

  for (int row = 0; row < rows; ++row) {
    for (int k = row_start[row]; k < row_start[row + 1]; ++k) {
      if (column[k] < 0 || column[k] >= length(x))
        refuse("column", column, k, "`x` has only the indices 0 to " + to_string(x.size() - 1));
      if (k > row_start[row] && column[k] <= column[k - 1])
        refuse("column", column, k, "the columns of row " + to_string(row) + " must rise");
    }
  }
}

Problem read_arguments(Arguments& given) {
  Operands operands{.row_start = given.array<int>("row_start"), .x = given.array<float>("x")};
  // An empty array cannot be typed, so a matrix with no nonzeros leaves two out.
  if (operands.row_start.back() != 0 || given.has("column") || given.has("value")) {
    given.require_same_length("column", "value");
    operands.column = given.array<int>("column");
    operands.value = given.array<float>("value");
  }
  require_csr(operands);
  return sparse_matvec(operands);
}

/// How many nonzeros each row has.
using Lengths = std::vector<int>;

/// Neighbouring rows that are all equally long.
struct Run {
  int rows;
  int length;
};

Lengths lengths_of(const std::vector<Run>& runs) {
  Lengths lengths;
  for (const Run& run : runs) lengths.insert(lengths.end(), run.rows, run.length);
  return lengths;
}

/// Many short rows and a few long ones, by a power law: one row in `rarity` has the `longest` length.
Lengths uneven_lengths(Random& random, int rows, int longest, int rarity) {
  Lengths lengths = random.integers<int>(rows, 1, rarity);
  for (int& one : lengths) one = longest / one;
  return lengths;
}

/// Rows of these lengths, with scattered columns. The numbers are whole and never 0, and as large as leaves
/// every sum exact, so that one lost product shows in a row of any length.
Operands whole_numbers(Random& random, const Lengths& lengths, int cols) {
  Operands operands{.row_start = {0}};
  for (const int64_t count : lengths) {
    for (int64_t j = 0; j < count; ++j)  // One column from each of `count` stretches of the row.
      operands.column.push_back(random.integer(j * cols / count, (j + 1) * cols / count - 1));
    operands.row_start.push_back(length(operands.column));
  }
  const int longest = std::max(1, std::ranges::max(lengths));
  const int most = std::min(9, static_cast<int>(std::sqrt(FloatSum::largest_exact / longest)));
  operands.value = random.nonzero_integers(length(operands.column), most);
  operands.x = random.nonzero_integers(cols, most);
  return operands;
}

/// Adds a case whose size is its rows and its nonzeros together.
void add_runs(const std::string& data, int cols, const std::vector<Run>& runs) {
  size_t size = 0;
  for (const Run& run : runs) size += size_t{1} * run.rows * (run.length + 1);
  add_case(size, data,
           [=](Random& random) { return sparse_matvec(whole_numbers(random, lengths_of(runs), cols)); });
}

Problem uneven_problem(Random& random, int rows, int cols, int longest, int rarity) {
  const Lengths lengths = uneven_lengths(random, rows, longest, rarity);
  return sparse_matvec(whole_numbers(random, lengths, cols));
}

}  // namespace

Lesson warpschool::harness::describe_lesson() {
  return {
      .read = read_arguments,
      .advice =
          "Row r owns the nonzeros from `row_start[r]` up to, but not including, `row_start[r + 1]`. Does "
          "each product reach its own row exactly once, even beside an empty row or in a very long one?",
      .pictured = [](Random& random) { return uneven_problem(random, 37, 40, 18, 20); },
      .profiled = [](Random& random) { return uneven_problem(random, 1 << 15, 1 << 15, 8192, 4096); }};
}

TEST_CASE("the worked examples") {
  add_example("row_start=0,2,2,5 column=0,3,0,1,2 value=5,1,2,3,4 x=1,2,3,4", "y=9,0,20");
  add_example("row_start=0,0,0 x=7,8,9", "y=0,0");
}

TEST_CASE("rows of one length") {
  // clang-format off
  const Run shapes[] = {
      {1, 1}, {3, 2}, {33, 1}, {9, 5}, {6, 17}, {5, 31}, {4, 32}, {3, 33},  // Up to about a warp.
      {257, 4}, {65, 11}, {7, 257}, {2, 1025}, {1031, 2},                   // More than a block, either way.
      {10'000'000, 1}, {100'003, 99},                                       // The most that is promised.
  };
  // clang-format on
  for (const Run& run : shapes) add_runs("", 3 * run.length, {run});
  leave_last_case_to_gpu("rows = 100003, cols = 297, nonzeros = 9900297");
  add_runs("no zeros at all", 37, {{41, 37}});
}

TEST_CASE("empty rows") {
  add_runs("empty rows first", 5, {{3, 0}, {2, 3}});
  add_runs("empty rows last", 5, {{2, 3}, {3, 0}});
  add_runs("empty rows in between", 4, {{1, 2}, {2, 0}, {1, 1}, {1, 0}, {1, 4}});
  add_runs("long runs of empty rows", 90, {{3301, 0}, {2, 45}, {263'000, 0}, {3, 7}, {4099, 0}});
  add_runs("long runs of empty rows", 90, {{5'000'000, 0}, {1, 90}, {4'999'999, 0}});
  leave_last_case_to_gpu("rows = 10000000, cols = 90, nonzeros = 90 (long runs of empty rows)");
  for (const int rows : {1, 3301}) add_runs("only empty rows", 2, {{rows, 0}});
}

TEST_CASE("one huge row") {
  add_runs("one huge row", 4999, {{20, 2}, {1, 4801}, {2, 0}, {21, 3}});
  add_runs("one huge row", 70'001, {{1, 70'001}, {500, 1}});
  add_runs("long rows among very many short ones", 3001, {{50'001, 1}, {2, 2999}, {49'999, 0}, {40, 17}});
  add_runs("one huge row", 10'000'000, {{1, 10'000'000}});
}

TEST_CASE("rows of every length") {
  const auto add = [](size_t about, int rows, int cols, int longest, int rarity) {
    add_case(about, "uneven rows",
             [=](Random& random) { return uneven_problem(random, rows, cols, longest, rarity); });
  };
  add(200, 40, 23, 20, 25);
  add(4000, 700, 301, 300, 500);
  add(60'000, 5003, 4001, 4000, 3000);
  add(8'000'000, 1'000'003, 2'000'003, 20'000, 30'000);
  leave_last_case_to_gpu("rows = 1000003, cols = 2000003 (uneven rows)");
}

// The bound on rounding soon hides a lost product, so real numbers are for short rows.
TEST_CASE("real numbers") {
  for (const int rows : {2, 300}) {
    add_case(7 * rows, "real numbers, small in some rows and large in others", [rows](Random& random) {
      const Lengths lengths = random.integers<int>(rows, 1, 11);
      Operands operands = whole_numbers(random, lengths, 50);
      operands.x = random.reals<float>(50, -10, 10);
      for (int row = 0; row < rows; ++row) {
        const double limit = row % 2 == 0 ? 1e4 : 1e-4;
        for (int k = operands.row_start[row]; k < operands.row_start[row + 1]; ++k)
          operands.value[k] = static_cast<float>(random.real(-limit, limit));
      }
      return sparse_matvec(operands);
    });
  }
}
