/// @file
/// The CPU reference and the cases of a bf16 GEMM, c = a b^T, which lessons 26 and 27 share.
#pragma once

#include <algorithm>
#include <cfloat>
#include <initializer_list>

#include "harness/bf16.hpp"
#include "harness/float_sum.hpp"
#include "harness/lesson_test.hpp"

namespace warpschool::harness::gemm {

/// The type of solve().
using Solve = void(const __nv_bfloat16*, const __nv_bfloat16*, __nv_bfloat16*, int, int, int);

/// The sides of a product.
struct Sides {
  int m;  ///< The rows of a and of c.
  int n;  ///< The rows of b, and the columns of c.
  int k;  ///< The columns of a and of b.
};

/// Computes the product, and how far a right answer may lie from each of its elements.
///
/// A product of two bf16 is exact in a float. A tensor core adds 8 or 16 of them to the accumulator in one
/// step. It cuts each term off 24 bits or more below the largest, and the sum after 23 fraction bits. With S
/// the sum of all the products' magnitudes, a step of 8 thus loses less than (9 / 2 + 1) FLT_EPSILON S, and a
/// float addition, as in split-K, loses FLT_EPSILON S / 2. So FLT_EPSILON S for each product covers any mix
/// of the two. The rounding to bf16 comes on top. Sums that are kept in bf16 lose 65,536 times as much.
/// @param a, b     The factors, row by row.
/// @param sides    Their sides.
/// @param is_exact Whether they are whole numbers with S at most 2^24, so that no error is allowed.
inline Problem multiply(const std::vector<__nv_bfloat16>& a, const std::vector<__nv_bfloat16>& b, Sides sides,
                        bool is_exact = false) {
  const auto [m, n, k] = sides;
  std::vector<__nv_bfloat16> c(size_t{1} * m * n);
  Tolerance tolerance;
  for (int row = 0; row < m; ++row) {
    for (int col = 0; col < n; ++col) {
      double sum = 0;
      double magnitude = 0;
      for (int p = 0; p < k; ++p) {
        const double product = double{__bfloat162float(a[row * k + p])} * __bfloat162float(b[col * k + p]);
        sum += product;
        magnitude += std::fabs(product);
      }
      c[row * n + col] = __float2bfloat16(static_cast<float>(sum));
      if (!is_exact)
        tolerance.each.push_back(k * (FLT_EPSILON * magnitude + FLT_MIN) + bf16_epsilon * std::fabs(sum));
    }
  }
  Problem problem = call_to<Solve>(in("a", a, {.row_length = k}), in("b", b, {.row_length = k}),
                                   out("c", std::move(c), {.tolerance = tolerance, .row_length = n}),
                                   scalar("m", m), scalar("n", n), scalar("k", k));
  problem.extra_work = size_t{4} * m * n;  // A whole block for each element is slow, but right.
  return problem;
}

/// Makes the problem of `try`, or throws a UsageError.
/// @param given Its arguments.
inline Problem read_arguments(Arguments& given) {
  const std::vector<__nv_bfloat16> a = read_bf16(given, "a");
  const std::vector<__nv_bfloat16> b = read_bf16(given, "b");
  const Shape left = given.shape("a", "m", "k");
  const Shape right = given.shape("b", "n", "k");
  if (left.cols != right.cols) {
    throw UsageError("the rows of `a` and `b` must be equally long, not " + std::to_string(left.cols) +
                     " and " + std::to_string(right.cols));
  }
  if (right.rows % 8 != 0 || right.cols % 8 != 0) {
    throw UsageError("n and k must be multiples of 8, not " + std::to_string(right.rows) + " and " +
                     std::to_string(right.cols));
  }
  if (1.0 * left.rows * right.rows > 10'000'000)
    throw UsageError("the product would have more than 10,000,000 elements");
  return multiply(a, b, {left.rows, right.rows, left.cols});
}

/// Whole numbers of both signs, as large as leaves every sum exact. None is zero, so a lost product shows.
/// @param random Where they come from.
/// @param sides  The shape.
inline Problem whole_numbers(Random& random, Sides sides) {
  const int most = std::min(9, static_cast<int>(std::sqrt(FloatSum::largest_exact / sides.k)));
  std::vector<__nv_bfloat16> choices;
  for (int value = -most; value <= most; ++value) {
    if (value != 0) choices.push_back(__float2bfloat16(static_cast<float>(value)));
  }
  const auto matrix = [&](size_t rows) {
    std::vector<__nv_bfloat16> values(rows * sides.k);
    for (__nv_bfloat16& value : values) value = choices[random.integer(0, 2 * most - 1)];
    return values;
  };
  const std::vector<__nv_bfloat16> a = matrix(sides.m);
  return multiply(a, matrix(sides.n), sides, true);
}

/// Numbers that use all of a bf16's bits.
/// @param random Where they come from.
/// @param sides  The shape.
inline Problem real_numbers(Random& random, Sides sides) {
  const std::vector<__nv_bfloat16> a = to_bf16(random.reals<float>(sides.m * sides.k, -10, 10));
  return multiply(a, to_bf16(random.reals<float>(sides.n * sides.k, -10, 10)), sides);
}

/// Adds a case for each shape. The time that one takes follows its products, those past the edges of whole
/// tiles included. So its size is that work: 256 products to an element, in tiles of 64 x 64.
/// @param shapes The shapes.
/// @param data   What the values are like.
/// @param make   Makes them.
inline void add_cases(std::initializer_list<Sides> shapes, const char* data = "whole numbers",
                      Problem (*make)(Random&, Sides) = whole_numbers) {
  const auto whole_tiles = [](size_t side) { return (side + 63) / 64 * 64; };
  for (const Sides sides : shapes) {
    add_case(whole_tiles(sides.m) * whole_tiles(sides.n) * sides.k / 256, data,
             [=](Random& random) { return make(random, sides); });
  }
}

/// Adds cases of whole numbers that only a GPU runs.
/// @param shapes The shapes, each of more than 282 million products in whole tiles.
inline void add_cases_for_gpu(std::initializer_list<Sides> shapes) {
  for (const Sides sides : shapes) {
    add_cases({sides});
    leave_last_case_to_gpu("m = " + std::to_string(sides.m) + ", n = " + std::to_string(sides.n) +
                           ", k = " + std::to_string(sides.k));
  }
}

/// Adds the worked examples, and the cases that any answer to the contract needs. Call it in a TEST_CASE.
inline void add_common_cases() {
  const std::string b =
      " b=[[1,0,0,0,0,0,0,0],[0,1,0,0,0,0,0,0],[1,1,0,0,0,0,0,0],[1,1,1,0,0,0,0,0],"
      "[0,0,0,0,0,0,0,2],[1,-1,0,0,0,0,0,0],[0,0,0,0,0,0,0,0],[1,1,1,1,1,1,1,1]]";
  add_example("a=[[1,2,3,4,5,6,7,8]]" + b, "c=1,2,3,6,16,-1,0,36");
  add_example("a=[[256,1,1,1,1,1,1,0]]" + b, "c=256,1,256,258,0,255,0,262");

  // The bound on rounding soon hides a lost product, so real numbers are for short sums.
  add_cases({{3, 8, 8}, {40, 24, 88}}, "", real_numbers);
  // clang-format off
  add_cases({
      {16, 16, 16}, {17, 24, 40}, {64, 64, 64},  // Whole fragments and tiles, and half a fragment more.
      {5, 16, 200}, {129, 136, 32},              // Several k-steps; several tiles of 128 each way.
      {1, 264, 72}, {259, 8, 72},                // Thin.
      {65, 72, 520},                             // Any ring of stages goes round, in every order of blocks.
      {2, 8, 2056},                              // Few results, with long sums.
      {1'250'000, 8, 8}, {1, 1'250'000, 8},      // The longest sides that the contract allows.
  });
  // Even the widest tiles lie several to a row, and in more than one band. Their numbers down and across have
  // a common factor, without which a tile's index modulo each would reach them all.
  add_cases({{2440, 264, 8}});
  add_cases_for_gpu({
      {1024, 1024, 272}, {2047, 2040, 72}, {3001, 3000, 32}, {250, 264, 3464}, {8, 8, 1'250'000},
  });
  // clang-format on
}

}  // namespace warpschool::harness::gemm
