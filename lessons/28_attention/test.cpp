/// @file
/// The CPU reference and the cases of lesson 28, attention.
#include <cfloat>
#include <cmath>

#include "harness/bf16.hpp"
#include "harness/lesson_test.hpp"
#include "lesson.hpp"

using namespace warpschool::harness;

namespace {

/// The last four arguments of solve().
struct Layout {
  int heads;
  int length;
  int head_dim;
  int causal;

  [[nodiscard]] int elements() const { return heads * length * head_dim; }
};

/// The inputs, as the floats that their bf16 are.
struct Inputs {
  std::vector<float> q;
  std::vector<float> k;
  std::vector<float> v;
};

/// Appends one row of the output to `expected`, and the error that each of its values may have to `allowed`.
void add_row(const Inputs& inputs, Layout layout, int row, std::vector<double>& expected,
             std::vector<double>& allowed) {
  const size_t dim = layout.head_dim;
  const int position = row % layout.length;
  const int keys = layout.causal != 0 ? position + 1 : layout.length;
  const size_t first = (row - position) * dim;
  const float* query = &inputs.q[row * dim];

  std::vector<double> scores(keys);
  double largest = -DBL_MAX;
  double size = 0;  // The most that any score's terms come to, without their signs.
  for (int key = 0; key < keys; ++key) {
    const float* own = &inputs.k[first + key * dim];
    double dot = 0;
    double magnitude = 0;
    for (size_t d = 0; d < dim; ++d) {
      const float term = query[d] * own[d];  // Exact, since each factor has 8 significant bits.
      dot += term;
      magnitude += std::abs(term);
    }
    scores[key] = dot / std::sqrt(dim);
    largest = std::fmax(largest, scores[key]);
    size = std::fmax(size, magnitude / std::sqrt(dim));
  }

  double sum = 0;
  std::vector<double> sums(dim);
  std::vector<double> magnitudes(dim);
  for (int key = 0; key < keys; ++key) {
    const double weight = std::exp(scores[key] - largest);
    const float* own = &inputs.v[first + key * dim];
    sum += weight;
    for (size_t d = 0; d < dim; ++d) {
      sums[d] += weight * own[d];
      magnitudes[d] += weight * std::abs(own[d]);
    }
  }

  // A weight's relative error. Rounding it to bf16 gives half of bf16_epsilon. Its exponent's absolute error
  // adds to that: `dim` additions, which tensor cores truncate, and a few scalings, each of a number no
  // larger than `size`. Then come the exp itself, and at most a rescaling and an addition for each key.
  const double error = bf16_epsilon / 2 + ((layout.head_dim + 8) * size + 8 + 4 * keys) * FLT_EPSILON;
  // The weights appear twice: in the weighted sum, whose terms may cancel, and in its divisor.
  for (size_t d = 0; d < dim; ++d) {
    expected.push_back(sums[d] / sum);
    allowed.push_back(error * (magnitudes[d] + std::abs(sums[d])) / sum);
  }
}

/// So many copies of the values, one after the other.
template <typename Value>
std::vector<Value> repeated(const std::vector<Value>& values, int copies) {
  std::vector<Value> all;
  all.reserve(values.size() * copies);
  for (int copy = 0; copy < copies; ++copy) all.insert(all.end(), values.begin(), values.end());
  return all;
}

/// What a large problem repeats, so that the reference needs to work out only a part of it.
struct Copies {
  int of_heads = 1;    ///< Of all that the layout has.
  int of_queries = 1;  ///< Of all that the inputs have. Only for one head with no mask.
};

Problem attention(Inputs inputs, Layout layout, Copies copies = {}) {
  for (std::vector<float>* array : {&inputs.q, &inputs.k, &inputs.v}) {
    for (float& value : *array) value = __bfloat162float(__float2bfloat16(value));
  }
  std::vector<double> expected;
  std::vector<double> allowed;
  for (int row = 0; row < length(inputs.q) / layout.head_dim; ++row)
    add_row(inputs, layout, row, expected, allowed);
  const int copies_of_rows = copies.of_heads * copies.of_queries;
  layout.heads *= copies.of_heads;
  const int rows = layout.heads * layout.length;

  // The answer's rounding to bf16 and the reference's may go opposite ways, and end one step apart. A fast
  // exp makes 0 of a weight below FLT_MIN, which may have multiplied a value of 100.
  Tolerance tolerance{.relative = bf16_epsilon,
                      .absolute = 100.0 * FLT_MIN * layout.length,
                      .each = repeated(allowed, copies_of_rows)};
  const ArrayOptions matrix{.row_length = layout.head_dim};
  Problem problem =
      call_to<decltype(solve)>(in("q", repeated(to_bf16(inputs.q), copies_of_rows), matrix),
                               in("k", repeated(to_bf16(inputs.k), copies.of_heads), matrix),
                               in("v", repeated(to_bf16(inputs.v), copies.of_heads), matrix),
                               out("output", repeated(to_bf16(expected), copies_of_rows),
                                   {.tolerance = std::move(tolerance), .row_length = layout.head_dim}),
                               scalar("heads", layout.heads), scalar("length", layout.length),
                               scalar("head_dim", layout.head_dim), scalar("causal", layout.causal));
  problem.extra_work = size_t{2} * rows * (layout.length + 64);  // The work goes by the scores.
  return problem;
}

/// Reads a matrix of `try`, and fills its rows up with zeros, since nobody would type 64 columns.
std::vector<float> read_padded(Arguments& given, const std::string& name, Shape shape, int head_dim) {
  given.require_same_length("q", name);
  const std::vector<float> values = given.array<float>(name);
  std::vector<float> padded(size_t{1} * shape.rows * head_dim);
  for (int i = 0; i < length(values); ++i) {
    if (std::abs(values[i]) > 100) throw UsageError("`" + name + "` must lie from -100 to 100");
    padded[i / shape.cols * head_dim + i % shape.cols] = values[i];
  }
  return padded;
}

Problem read_arguments(Arguments& given) {
  const Shape shape = given.shape("q");
  const int heads = given.has("heads") ? given.number<int>("heads", 1, 65'535) : 1;
  const int head_dim = given.has("head_dim") ? given.number<int>("head_dim") : 64;
  const int causal = given.has("causal") ? given.number<int>("causal", 0, 1) : 0;
  if (head_dim != 64 && head_dim != 128) throw UsageError("`head_dim` must be 64 or 128");
  if (shape.cols > head_dim) throw UsageError("the rows of `q` are longer than `head_dim`");
  if (shape.rows % heads != 0) throw UsageError("the rows of `q` do not divide into `heads` equal parts");
  return attention({read_padded(given, "q", shape, head_dim), read_padded(given, "k", shape, head_dim),
                    read_padded(given, "v", shape, head_dim)},
                   {heads, shape.rows / heads, head_dim, causal});
}

/// What column 0 of q and k adds to the scores.
struct Trend {
  float start = 0;  ///< For key 0.
  float slope = 0;  ///< And so much more for each further key.
};

/// Scores have a standard deviation of 3. So a few keys carry most of a row's weight, nearly every key does
/// so in some row, and one that is lost or let through the mask moves that row far beyond the tolerance.
Inputs scattered(Random& random, Layout layout, Trend trend = {}) {
  Inputs inputs;
  inputs.q = random.reals<float>(layout.elements(), -3, 3);
  inputs.k = random.reals<float>(layout.elements(), -3, 3);
  inputs.v = random.reals<float>(layout.elements(), -4, 4);
  if (trend.start != 0) {
    for (int row = 0; row < layout.heads * layout.length; ++row) {
      const size_t first = size_t{1} * row * layout.head_dim;
      inputs.q[first] = 4 * std::sqrt(static_cast<float>(layout.head_dim));
      inputs.k[first] = (trend.start + trend.slope * static_cast<float>(row % layout.length)) / 4;
    }
  }
  return inputs;
}

void add_layout(Layout layout, const char* data = "", Trend trend = {}) {
  add_case(layout.elements(), data,
           [=](Random& random) { return attention(scattered(random, layout, trend), layout); });
}

/// The output of a worked example, in which only column 0 is not zero.
std::string output_with_column(std::initializer_list<const char*> column) {
  std::string text = "output=";
  for (const char* value : column) {
    text += value;
    for (int col = 1; col < 64; ++col) text += " 0";
    text += ' ';
  }
  return text;
}

}  // namespace

Lesson warpschool::harness::describe_lesson() {
  return {.read = read_arguments,
          .advice =
              "Rows are counted through all the heads. Does a key past the end, or after its query, get a "
              "score of minus infinity? Does a query see its own key? When a row's maximum grows, are both "
              "its sum and its output rescaled?",
          .pictured =
              [](Random& random) {
                const Layout layout{1, 5, 64, 1};
                return attention({random.integers<float>(layout.elements(), -2, 2),
                                  random.integers<float>(layout.elements(), -2, 2),
                                  random.integers<float>(layout.elements(), 1, 9)},
                                 layout);
              },
          .profiled =
              [](Random& random) {
                const Layout layout{1, 512, 64, 1};
                return attention(scattered(random, layout), layout);
              }};
}

TEST_CASE("the worked examples") {
  add_example("q=[[0],[8]] k=[[1],[2]] v=[[10],[20]] causal=0", output_with_column({"15", "17.25"}));
  add_example("q=[[0],[8]] k=[[1],[2]] v=[[10],[20]] causal=1", output_with_column({"10", "17.25"}));
}

TEST_CASE("every shape") {
  // clang-format off
  const Layout layouts[] = {
      {1, 1, 64, 0}, {1, 1, 128, 1}, {3, 7, 64, 1}, {2, 17, 128, 0}, {1, 33, 64, 0}, {1, 71, 64, 1},
      {1, 128, 64, 0}, {1, 129, 128, 1}, {2, 65, 64, 0},  // Around the usual tiles.
      {8, 59, 64, 1},                                     // For the orders of blocks.
      {1, 259, 128, 0},                                   // More tiles than a ring has stages.
      {134, 2, 64, 1},                                   // More heads than an H100 has SMs.
  };
  // clang-format on
  for (const Layout layout : layouts) add_layout(layout);
  // More keys than a block has threads. Its size is that of its matrix of scores.
  add_case(size_t{1051} * 1051, [](Random& random) {
    const Layout layout{1, 1051, 64, 1};
    return attention(scattered(random, layout), layout);
  });
  // More rows than a grid has blocks along y. A persistent block also takes its rings through many jobs, each
  // with several tiles of keys.
  constexpr Layout some_heads{7, 129, 64, 1};
  constexpr int copies = 73;
  add_case(size_t{copies} * some_heads.elements(), [=](Random& random) {
    return attention(scattered(random, some_heads), some_heads, {.of_heads = copies});
  });
  // A row of scores no longer fits in the 48 KiB of shared memory that a block gets without asking.
  constexpr Layout long_head{1, 12'299, 64, 0};
  add_case(size_t{long_head.length} * long_head.length, [=](Random& random) {
    constexpr int queries = 7;
    static_assert(long_head.length % queries == 0);
    Inputs inputs = scattered(random, long_head);
    inputs.q.resize(size_t{queries} * long_head.head_dim);
    return attention(inputs, long_head, {.of_queries = long_head.length / queries});
  });
  for (const Layout layout :
       {Layout{65'535, 2, 64, 1}, {150, 300, 64, 0}, {70, 389, 128, 1}, {5, 4099, 64, 1}}) {
    add_layout(layout);
    leave_last_case_to_gpu("heads = " + std::to_string(layout.heads) +
                           ", length = " + std::to_string(layout.length));
  }
}

TEST_CASE("scores that a float's exp cannot take as they are") {
  add_layout({1, 9, 64, 0}, "scores near -200", {.start = -200});
  add_layout({1, 9, 128, 1}, "scores near 200", {.start = 200});
  // One key short of a whole tile. If that key escapes the mask, its score of 0 takes all the weight.
  add_layout({1, 127, 64, 0}, "scores near -200", {.start = -200});
  // These have several heads of several blocks each, which a kernel may take in an order of its own.
  add_layout({2, 261, 64, 1}, "scores that rise along a row", {.start = -130, .slope = 1});
  add_layout({2, 131, 64, 0}, "scores that fall along a row", {.start = 130, .slope = -2});
  // Any number near a row's maximum serves as well as that. So one that misses some keys, or is another
  // row's, shows only where the best score lies far above the next.
  constexpr Layout layout{2, 131, 64, 1};
  add_case(layout.elements(), "scores that lie hundreds apart", [=](Random& random) {
    return attention(
        {random.reals<float>(layout.elements(), -20, 20), random.reals<float>(layout.elements(), -20, 20),
         random.reals<float>(layout.elements(), -4, 4)},
        layout);
  });
  // If a warp decides for all its rows whether to rescale, one row that needs it must be enough.
  constexpr Layout one_head{1, 139, 64, 0};
  add_case(one_head.elements(), "every 23rd query scores 200 with the last key", [=](Random& random) {
    Inputs inputs = scattered(random, one_head);
    const size_t dim = one_head.head_dim;
    for (int row = 0; row < one_head.length; ++row) inputs.q[row * dim] = row % 23 == 0 ? 16 : 0;
    inputs.k[(one_head.length - 1) * dim] = 100;
    return attention(inputs, one_head);
  });
}

TEST_CASE("scores below any number that could stand in for minus infinity") {
  constexpr Layout layout{1, 9, 64, 1};
  add_case(layout.elements(), "every score is -80,000", [=](Random& random) {
    return attention({std::vector<float>(layout.elements(), 100), std::vector<float>(layout.elements(), -100),
                      random.reals<float>(layout.elements(), -4, 4)},
                     layout);
  });
}
