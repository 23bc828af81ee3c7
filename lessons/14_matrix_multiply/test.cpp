/// @file
/// The CPU reference and the cases of lesson 14, matrix multiply.
#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "harness/float_sum.hpp"
#include "harness/lesson_test.hpp"
#include "lesson.hpp"

using namespace warpschool::harness;

namespace {

/// An m by k matrix times a k by n one.
struct Sides {
  int m;
  int n;
  int k;
};

Problem multiply(const std::vector<float>& a, const std::vector<float>& b, Sides sides) {
  const auto [m, n, k] = sides;
  std::vector<float> expected;
  Tolerance tolerance;
  for (int row = 0; row < m; ++row) {
    for (int col = 0; col < n; ++col) {
      // Each element is a dot product, and gets the bound of lesson 09: that of any order of k additions,
      // after one rounding of each product.
      FloatSum sum(1);
      for (int p = 0; p < k; ++p) sum.add(double{a[row * k + p]} * b[p * n + col]);
      expected.push_back(sum.expected());
      tolerance.each.push_back(sum.allowed());
    }
  }
  Problem problem = call_to<decltype(solve)>(in("a", a, {.row_length = k}), in("b", b, {.row_length = n}),
                                             out("c", expected, {.tolerance = tolerance, .row_length = n}),
                                             scalar("m", m), scalar("n", n), scalar("k", k));
  problem.extra_work = size_t{4} * m * n;  // A whole block for each element is slow, but right.
  return problem;
}

Problem read_arguments(Arguments& given) {
  const std::vector<float> a = given.array<float>("a");
  const std::vector<float> b = given.array<float>("b");
  const Shape left = given.shape("a", "m", "k");
  const Shape right = given.shape("b", "k", "n");
  if (left.cols != right.rows) {
    throw UsageError("`a` must have as many columns as `b` has rows, not " + std::to_string(left.cols) +
                     " and " + std::to_string(right.rows));
  }
  if (1.0 * left.rows * right.cols > 10'000'000)
    throw UsageError("the product would have more than 10,000,000 elements");
  return multiply(a, b, {left.rows, right.cols, left.cols});
}

/// Whole numbers of both signs, as large as leaves every sum exact. None is zero, so a lost product shows.
Problem whole_numbers(Random& random, Sides sides) {
  const int most = std::min(9, static_cast<int>(std::sqrt(FloatSum::largest_exact / sides.k)));
  const std::vector<float> a = random.nonzero_integers(sides.m * sides.k, most);
  return multiply(a, random.nonzero_integers(sides.k * sides.n, most), sides);
}

Problem real_numbers(Random& random, Sides sides) {
  const std::vector<float> a = random.reals<float>(sides.m * sides.k, -10, 10);
  return multiply(a, random.reals<float>(sides.k * sides.n, -10, 10), sides);
}

/// The same call as LeetGPU means it, where the second number is the length of the sums.
Problem with_n_and_k_swapped(Random& random) {
  constexpr Sides sides{3, 5, 2};
  Problem problem = whole_numbers(random, sides);
  problem.invoke = [=](void* answer, Addresses arrays) {
    const auto array = [&](int index) { return static_cast<float*>(arrays[index]); };
    reinterpret_cast<decltype(solve)*>(answer)(array(0), array(1), array(2), sides.m, sides.k, sides.n);
  };
  return problem;
}

/// Adds a case for each shape. The time that one takes follows its products and not its elements, and a tiled
/// answer also multiplies what lies past the edges. So its size is that work, with 64 products to an element.
void add_cases(const char* data, Problem (*make)(Random&, Sides), std::initializer_list<Sides> shapes) {
  const auto whole_tiles = [](size_t side) { return (side + 31) / 32 * 32; };
  for (const Sides sides : shapes) {
    add_case(whole_tiles(sides.m) * whole_tiles(sides.n) * sides.k / 64, data,
             [=](Random& random) { return make(random, sides); });
  }
}

}  // namespace

Lesson warpschool::harness::describe_lesson() {
  return {.read = read_arguments,
          .advice =
              "The rows of `a` are k long, and those of `b` and `c` are n long. With tiles, does the loop "
              "reach the last few of the k products, and are the cells past an edge zero?",
          .pictured =
              [](Random& random) {
                return whole_numbers(random, {6, 18, 36});
              },
          .profiled =
              [](Random& random) {
                return whole_numbers(random, {512, 512, 32});
              },
          .misreading =
              {with_n_and_k_swapped,
               "This code is right if A is M by N and B is N by K, as on LeetGPU. Here, as in BLAS, `a` is "
               "m by k, `b` is k by n and `c` is m by n. Swap the names of solve()'s last two parameters."}};
}

TEST_CASE("the worked examples") {
  add_example("a=[[1,2],[3,4]] b=[[5,6],[7,8]]", "c=19,22,43,50");
  add_example("a=1,2,3 b=1,0,0,1,2,-1 m=1 n=2 k=3", "c=7,-1");
}

// The bound on rounding soon hides a lost product, so real numbers are for short sums. There it also refuses
// an answer that rounds its inputs to fewer bits.
TEST_CASE("real numbers") { add_cases("", real_numbers, {{1, 1, 1}, {5, 6, 7}, {40, 36, 84}}); }

TEST_CASE("every shape, with sums that are exact in any order") {
  // clang-format off
  add_cases("whole numbers", whole_numbers, {
      {3, 2, 1}, {2, 5, 3}, {6, 8, 5}, {7, 5, 4}, {8, 12, 4},  // A float4 fits no rows, one matrix's, or all.
      {32, 32, 32}, {17, 15, 33}, {33, 65, 17},                // Around the usual tiles.
      {1, 67, 9}, {67, 1, 9}, {131, 70, 1},                    // A side of 1.
      {129, 131, 23}, {260, 132, 20},                          // Several tiles of 128 each way.
      {1, 1, 1031}, {2, 300, 70}, {67, 3, 300},                // Thin, with long sums.
      {5, 7, 523}, {8, 12, 772},                               // Few results, with long sums.
      {33, 35, 520},                                           // Long sums, in every order of blocks.
      {385, 387, 17}, {388, 392, 20},                          // Tiles for most of the simulated card,
      {65, 7683, 9}, {68, 7684, 12},                           // and for all of it, however large they are.
      {10'000'000, 1, 1}, {1, 10'000'000, 1}, {1, 1, 10'000'000},  // The longest sides that the lesson promises.
  });
  const Sides for_a_gpu[] = {
      {1024, 1024, 100}, {1023, 1021, 71}, {2048, 2048, 28}, {2047, 2045, 19}, {250, 260, 3000},
      {1'999'993, 5, 5}, {5, 5, 1'999'993},
  };
  // clang-format on
  for (const Sides sides : for_a_gpu) {
    add_cases("whole numbers", whole_numbers, {sides});
    leave_last_case_to_gpu("m = " + std::to_string(sides.m) + ", n = " + std::to_string(sides.n) +
                           ", k = " + std::to_string(sides.k));
  }
}
