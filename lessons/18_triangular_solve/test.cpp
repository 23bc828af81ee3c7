/// @file
/// The CPU reference and the cases of lesson 18, triangular solve.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "harness/lesson_test.hpp"
#include "lesson.hpp"

using namespace warpschool::harness;

namespace {

using Vector = std::vector<double>;

constexpr double rubbish = 999;  // Above the diagonal. It spoils any answer that uses it.

Vector substitute(const Vector& lower, Vector x) {
  const int n = length(x);
  for (int col = n - 1; col >= 0; --col) {
    for (int row = col + 1; row < n; ++row) x[col] -= lower[col * n + row] * x[row];
    x[col] /= lower[col * n + col];
  }
  return x;
}

/// How far the unknowns can move, to first order, if each entry of the matrix changes by a tiny fraction of
/// itself. It is in units of that fraction, for unknowns of these sizes. Each equation is upset by its own
/// terms and by the moves of the unknowns below, and at worst nothing cancels.
Vector sensitivity(const Vector& lower, const Vector& sizes) {
  const int n = length(sizes);
  Vector moves(n);
  for (int col = n - 1; col >= 0; --col) {
    double upset = 0;
    for (int row = col + 1; row < n; ++row)
      upset += std::abs(lower[col * n + row]) * (std::abs(sizes[row]) + moves[row]);
    moves[col] = std::abs(sizes[col]) + upset / std::abs(lower[col * n + col]);
  }
  return moves;
}

Problem triangular_solve(const Vector& lower, const Vector& b) {
  const int n = length(b);
  const Vector expected = substitute(lower, b);

  // In any order, a term meets at most n + 1 roundings of DBL_EPSILON / 2. So substitution gives the exact
  // answer for a matrix whose entries are off by the fraction n * DBL_EPSILON, and that goes for the
  // reference too. An answer may also invert tiles of the diagonal, and multiply by them. Each of those two
  // steps costs as much again, and the matrix can magnify their errors a second time.
  Tolerance tolerance{.absolute = DBL_MIN, .each = sensitivity(lower, sensitivity(lower, expected))};
  for (double& allowed : tolerance.each) allowed *= 4 * n * DBL_EPSILON;
  return call_to<decltype(solve)>(in("lower", lower, {.column_length = n}), in("b", b),
                                  out("x", expected, {.tolerance = tolerance}), scalar("n", n));
}

Problem read_arguments(Arguments& given) {
  const Vector lower = given.array<double>("lower");
  const Vector b = given.array<double>("b");
  if (lower.size() != b.size() * b.size())
    throw UsageError("`lower` must hold n columns of n values each, where n is the length of `b`");
  for (size_t i = 0; i < lower.size(); i += b.size() + 1) {
    if (lower[i] == 0) throw UsageError("`lower` has a zero on its diagonal, so no single x is the answer");
  }
  if (!std::ranges::all_of(substitute(lower, b), [](double value) { return std::isfinite(value); }))
    throw UsageError("the answer to this system is too large for a double");
  return triangular_solve(lower, b);
}

/// A problem whose unknowns, and whose entries below the diagonal, all come from `draw()`.
///
/// A triangle of plain random numbers would magnify errors exponentially in n. Here each entry on the
/// diagonal is a whole number, and outweighs the rest of its column two to one. So sensitivity() at most
/// triples the largest value, and the tolerance stays below 10^-9 of the scale of the unknowns. If `draw()`
/// gives whole numbers from 1 to 4 in size, substitution is exact, and one lost term moves x by over 10^-5.
template <typename Draw>
Problem dominant_system(Random& random, int n, Draw draw) {
  Vector x(n);
  std::ranges::generate(x, draw);
  Vector lower(n * n, rubbish);
  Vector b(n);
  for (int col = 0; col < n; ++col) {
    double weight = 0;
    for (int row = col + 1; row < n; ++row) {
      const double entry = lower[col * n + row] = draw();
      weight += std::abs(entry);
      b[col] += entry * x[row];
    }
    const double size = std::ceil(2 * weight) + random.integer(2, 9);
    lower[col * n + col] = random.integer(0, 1) == 0 ? size : -size;
    b[col] += lower[col * n + col] * x[col];
  }
  return triangular_solve(lower, b);
}

Problem whole_numbers(Random& random, int n) {
  return dominant_system(random, n, [&] {
    const int value = random.integer(-4, 3);
    return value < 0 ? value : value + 1;  // Never zero, so that every term counts.
  });
}

}  // namespace

Lesson warpschool::harness::describe_lesson() {
  return {.read = read_arguments,
          .advice =
              "One wrong unknown spoils all before it, so the fault lies with the last that is wrong. "
              "Equation j is column j, from `lower[j * n + j]` down to `lower[j * n + n - 1]`. What lies "
              "above the diagonal must not count.",
          .pictured = [](Random& random) { return whole_numbers(random, 12); },
          .profiled = [](Random& random) { return whole_numbers(random, 512); }};
}

TEST_CASE("the worked examples") {
  add_example("lower=2,1,3,0,4,2,0,0,5 b=13,14,15", "x=1,2,3");
  add_example("lower=2,1,999,4 b=3,8", "x=0.5,2");
}

TEST_CASE("every size, with a whole number for each unknown") {
  // clang-format off
  const int sizes[] = {
      1, 2, 3, 7, 31, 32, 33, 64, 65, 70,  // Around the usual panels.
      128, 129, 193, 263,                  // Several panels, and more than a usual block has threads.
      1031,                                // More than any block has.
      3162, 2048,                          // The most that the lesson promises, and a power of two.
  };
  // clang-format on
  for (const int n : sizes) {
    add_case(n * n, "whole numbers", [n](Random& random) { return whole_numbers(random, n); });
    if (n == 3162) reverse_last_case();  // The panels may be more than the card holds.
  }
  leave_last_case_to_gpu("n = 2048 (whole numbers)");
}

TEST_CASE("real numbers, which need every digit of a double") {
  for (const int n : {1, 5, 37, 150, 3001}) {
    add_case(n * n,
             [n](Random& random) { return dominant_system(random, n, [&] { return random.real(-1, 1); }); });
  }
  leave_last_case_to_gpu("n = 3001");
}

// An answer that waits for an unknown to stop being zero would wait for ever.
TEST_CASE("unknowns that are zero") {
  constexpr int n = 131;
  add_case(n * n, "every unknown is zero",
           [](Random& random) { return dominant_system(random, n, [] { return 0; }); });
}

// A dominant diagonal lets an iteration converge in a few dozen rounds. Here the last value of b reaches the
// first unknown undiminished, through all the others.
TEST_CASE("a chain that does not fade") {
  constexpr int n = 200;
  add_case(n * n, "each unknown is the next one plus its value of b", [](Random& random) {
    Vector lower(n * n, rubbish);
    for (int col = 0; col < n; ++col) {
      for (int row = col; row < n; ++row) lower[col * n + row] = row == col ? 1 : row == col + 1 ? -1 : 0;
    }
    return triangular_solve(lower, random.integers<double>(n, 1, 9));
  });
}
