/// @file
/// The CPU reference and the cases of lesson 29, quantized matvec.
#include <cfloat>
#include <cmath>
#include <utility>

#include "harness/bf16.hpp"
#include "harness/lesson_test.hpp"
#include "lesson.hpp"

using namespace warpschool::harness;

namespace {

constexpr int group_size = 128;
constexpr int words_in_group = group_size / 8;

/// The sums over one row from which its result and its tolerance follow.
struct RowSums {
  double exact = 0;       ///< Of weight * x.
  double magnitude = 0;   ///< Of |weight * x|.
  double scaled_x = 0;    ///< Of |scale * x|.
  double if_rounded = 0;  ///< Of what each term would change by, were its weight rounded to bf16.

  void add_group(const unsigned* words, double scale, const double* x) {
    double roundings[16];
    for (int size = 0; size <= 8; ++size) {
      const auto weight = static_cast<float>(size * scale);
      roundings[8 - size] = std::abs(__bfloat162float(__float2bfloat16(weight)) - weight);
      if (size < 8) roundings[8 + size] = roundings[8 - size];
    }
    for (int i = 0; i < group_size; ++i) {
      const int nibble = static_cast<int>(words[i / 8] >> 4 * (i % 8) & 15);
      const double term = (nibble - 8) * scale * x[i];
      exact += term;
      magnitude += std::abs(term);
      scaled_x += std::abs(scale * x[i]);
      if_rounded += roundings[nibble] * std::abs(x[i]);
    }
  }
};

bool is_whole(const std::vector<__nv_bfloat16>& values) {
  for (const float value : values) {
    if (value != std::trunc(value)) return false;
  }
  return true;
}

Problem matvec(std::vector<unsigned> weights, const std::vector<__nv_bfloat16>& scales,
               const std::vector<__nv_bfloat16>& x) {
  const int cols = length(x);
  const int groups = cols / group_size;
  const int rows = length(scales) / groups;
  std::vector<double> values(cols);
  for (int col = 0; col < cols; ++col) values[col] = __bfloat162float(x[col]);
  const bool are_whole = is_whole(scales) && is_whole(x);

  std::vector<double> y;
  std::vector<double> allowed;
  for (size_t row = 0; row < static_cast<size_t>(rows); ++row) {
    RowSums sums;
    for (size_t group = 0; group < static_cast<size_t>(groups); ++group) {
      const size_t index = row * groups + group;
      sums.add_group(&weights[index * words_in_group], __bfloat162float(scales[index]),
                     &values[group * group_size]);
    }
    // A term passes through at most `cols` roundings, each of which costs up to FLT_EPSILON of the
    // magnitudes' sum, even on a tensor core, which truncates. An answer may also add up (128 + nibble) * x
    // over a group, and 136 * x, and subtract: two sums of 128 terms, of at most 143 |x| each. But whole
    // numbers up to 2^24 never round.
    const double with_offset = 143 * sums.scaled_x;
    const bool is_exact = are_whole && with_offset <= 0x1p24 && sums.if_rounded == 0;
    const double error =
        (cols * sums.magnitude + 2 * group_size * with_offset) * FLT_EPSILON + sums.if_rounded;
    // The answer's rounding to bf16 and the reference's may then go opposite ways.
    y.push_back(sums.exact);
    allowed.push_back(is_exact ? 0 : error + bf16_epsilon * (std::abs(sums.exact) + error));
  }
  Problem problem = call_to<decltype(solve)>(in("weights", std::move(weights), {.row_length = cols / 8}),
                                             in("scales", scales, {.row_length = groups}), in("x", x),
                                             out("y", to_bf16(y), {.tolerance = {.each = allowed}}),
                                             scalar("rows", rows), scalar("cols", cols));
  problem.extra_work = size_t{64} * rows;  // A whole block for each short row is slow, but right.
  return problem;
}

std::vector<__nv_bfloat16> read_bounded(Arguments& given, const std::string& name) {
  std::vector<__nv_bfloat16> values = read_bf16(given, name);
  for (const float value : values) {
    if (std::abs(value) > 1000) throw UsageError("`" + name + "` must lie from -1000 to 1000");
  }
  return values;
}

/// No one wants to type 128 columns, or a word in decimal. So `nibbles` may stand in for `weights`.
std::vector<unsigned> read_nibbles(Arguments& given) {
  if (!given.has("weights")) return given.array<unsigned>("nibbles");
  std::vector<unsigned> nibbles;
  for (const unsigned word : given.array<unsigned>("weights")) {
    for (int i = 0; i < 8; ++i) nibbles.push_back(word >> 4 * i & 15);
  }
  return nibbles;
}

/// Short rows are filled up to a whole group, with zeros in both `weights` and `x`.
Problem read_arguments(Arguments& given) {
  const std::vector<unsigned> nibbles = read_nibbles(given);
  const std::vector<__nv_bfloat16> scales = read_bounded(given, "scales");
  std::vector<__nv_bfloat16> x = read_bounded(given, "x");
  const int typed = length(x);
  const int rows = length(nibbles) / typed;
  const int groups = (typed - 1) / group_size + 1;
  if (length(nibbles) % typed != 0) throw UsageError("each row needs one nibble for each value of `x`");
  if (length(scales) != rows * groups)
    throw UsageError("`scales` needs one value for each 128 columns of each row");

  std::vector<unsigned> weights(size_t{1} * rows * groups * words_in_group);
  for (int i = 0; i < length(nibbles); ++i) {
    if (nibbles[i] > 15) throw UsageError("`nibbles` must lie from 0 to 15");
    const int col = i % typed;
    weights[i / typed * groups * words_in_group + col / 8] |= nibbles[i] << 4 * (col % 8);
  }
  x.resize(size_t{1} * groups * group_size, __float2bfloat16(0));
  return matvec(weights, scales, x);
}

int words_in(Shape shape) { return shape.rows * (shape.cols / 8); }

Problem scattered(Random& random, Shape shape) {
  std::vector<unsigned> weights = random.words(words_in(shape));
  const std::vector<float> scales = random.reals<float>(words_in(shape) / words_in_group, -0.05, 0.05);
  return matvec(std::move(weights), to_bf16(scales), to_bf16(random.reals<float>(shape.cols, -4, 4)));
}

/// A problem whose sums are exact, so that one lost or misplaced weight shows. A short row has values of x so
/// large that their products do not fit in a bf16, and a very long one has mostly zeros.
Problem whole_numbers(Random& random, Shape shape) {
  std::vector<unsigned> weights = random.words(words_in(shape));
  const std::vector<float> scales = random.nonzero_integers(words_in(shape) / words_in_group, 2);
  std::vector<float> x = random.nonzero_integers(shape.cols, shape.cols <= 512      ? 100
                                                             : shape.cols <= 16'384 ? 3
                                                                                    : 1);
  if (shape.cols > 50'000) {
    for (int col = group_size; col < shape.cols - group_size; ++col)
      x[col] *= random.integer(1, 32) == 1 ? 1 : 0;
  }
  return matvec(std::move(weights), to_bf16(scales), to_bf16(x));
}

/// As in a real model, a few values of x are far larger than the rest. Their weights are 0 here, so y comes
/// wholly from the small values, which an answer that quantizes x loses.
Problem outliers(Random& random, Shape shape) {
  std::vector<unsigned> weights = random.words(words_in(shape));
  const std::vector<float> scales = random.nonzero_integers(words_in(shape) / words_in_group, 2);
  std::vector<float> x = random.nonzero_integers(shape.cols, 3);
  for (int first = 0; first < shape.cols; first += 3 * group_size) {
    const int col = first + random.integer(0, group_size - 1);
    x[col] = first % (2 * group_size) == 0 ? -1000 : 1000;
    const int shift = 4 * (col % 8);
    for (int row = 0; row < shape.rows; ++row) {
      unsigned& word = weights[(row * shape.cols + col) / 8];
      word = (word & ~(15U << shift)) | 8U << shift;
    }
  }
  return matvec(std::move(weights), to_bf16(scales), to_bf16(x));
}

void add_scattered(Shape shape) {
  add_case(words_in(shape), [=](Random& random) { return scattered(random, shape); });
}

void add_whole_numbers(Shape shape) {
  add_case(words_in(shape), "whole numbers, whose sums are exact",
           [=](Random& random) { return whole_numbers(random, shape); });
}

}  // namespace

Lesson warpschool::harness::describe_lesson() {
  return {.read = read_arguments,
          .advice =
              "Column c of a row is nibble `c % 8` of word `c / 8`, counted from the lowest bits, and has "
              "scale `c / 128`. Does each weight meet its own value of x? Are the products and the sums in "
              "float, and is 8 subtracted from a signed number? Is the result rounded to the nearest bf16?",
          .pictured =
              [](Random& random) {
                return whole_numbers(random, {5, 256});
              },
          .profiled =
              [](Random& random) {
                return scattered(random, {128, 4096});
              }};
}

TEST_CASE("the worked examples") {
  add_example("nibbles=9,6,8,15 scales=0.5 x=1,2,3,4", "y=12.5");
  add_example("nibbles=0,15,10,7 scales=2,0.25 x=1,-1", "y=-30,0.75");
}

TEST_CASE("outliers") {
  constexpr Shape shape{5, 640};
  add_case(words_in(shape), "two values of x are far larger than the rest",
           [=](Random& random) { return outliers(random, shape); });
}

TEST_CASE("every shape") {
  // A warp's 128-bit loads cover 1024 columns, and a tensor core's tile 16 rows.
  for (const Shape shape :
       {Shape{9, 128}, {6, 256}, {17, 128}, {1, 2176}, {7, 384}, {5, 1024}, {3, 4224}, {33, 1152}})
    add_whole_numbers(shape);
  for (const Shape shape : {Shape{10, 128}, {16, 896}, {4, 2048}, {67, 4096}}) add_scattered(shape);
  add_whole_numbers({37, 11'008});
  // More rows than a grid's y can cover, and an x that no block's shared memory holds.
  add_whole_numbers({70'001, 128});
  add_whole_numbers({2, 1 << 20});
  for (const Shape shape : {Shape{4099, 4096}, {50'257, 768}, {1'000'000, 128}, {33, 1 << 20}}) {
    add_whole_numbers(shape);
    leave_last_case_to_gpu(name_of(shape));
  }
}
