/// @file
/// The CPU reference and the cases of lesson 06, activations.
#include <cfloat>
#include <cmath>

#include "harness/lesson_test.hpp"
#include "lesson.hpp"

using namespace warpschool::harness;

namespace {

enum Function { relu, sigmoid, hyperbolic_tangent, silu, gelu, function_count };

double value_of(int function, double x) {
  if (function == relu) return std::fmax(x, 0);
  if (function == sigmoid) return 1 / (1 + std::exp(-x));
  if (function == hyperbolic_tangent) return std::tanh(x);
  if (function == silu) return x / (1 + std::exp(-x));
  return x / 2 * std::erfc(-x / std::sqrt(2));
}

Problem activate(const std::vector<float>& input, int function) {
  std::vector<float> expected = input;
  for (float& value : expected) value = static_cast<float>(value_of(function, value));

  // 1e-6 is 8 times FLT_EPSILON. In those units, CUDA's expf, tanhf, erff and __fdividef are each off by up
  // to 2 of their result, and an addition or a product by 1/2, so the longest formula stays within 6 of its
  // own. But far below zero 1 + erf cancels, and its error of 1 counts |x| / 2 times, until erf is exactly -1
  // near x = -6. That is 3, however small the result, and so the bound has an absolute part too.
  const double error = function == relu ? 0 : 1e-6;
  return call_to<decltype(solve)>(
      in("input", input), out("output", expected, {.tolerance = {.relative = error, .absolute = error}}),
      scalar("function", function), scalar("n", length(input)));
}

Problem read_arguments(Arguments& given) {
  const std::vector<float> input = given.array<float>("input");
  return activate(input, given.number<int>("function", relu, gelu));
}

void add_random_case(int n, int function, double limit) {
  add_case(n, [=](Random& random) { return activate(random.reals<float>(n, -limit, limit), function); });
}

}  // namespace

Lesson warpschool::harness::describe_lesson() {
  return {.read = read_arguments,
          .advice =
              "The functions are ReLU (0), sigmoid (1), tanh (2), SiLU (3) and GELU with erf (4). Follow "
              "this input through your formula: `expf` is infinite above 88.7, and so is any float above "
              "3.4e38.",
          .pictured = [](Random& random) { return activate(random.integers<float>(150, -9, 9), relu); },
          .profiled = [](Random& random) { return activate(random.reals<float>(1 << 18, -8, 8), silu); }};
}

TEST_CASE("the worked examples") {
  add_example("input=-1,0,2 function=1", "output=0.269,0.5,0.881");
  add_example("input=-1000,-1,2,1000 function=4", "output=0,-0.1587,1.954,1000");
}

TEST_CASE("every size") {
  for (const int n : vector_sizes) {
    // Each function may have a launch of its own. On the simulator's long arrays, one stands for all.
    for (int function = 0; function < function_count; ++function) {
      if (n <= 5'000 || function == n % function_count) {
        add_random_case(n, function, 8);
      } else if (n == vector_sizes.back()) {
        add_random_case(n, function, 8);
        leave_last_case_to_gpu("function = " + std::to_string(function) + ", n = " + std::to_string(n));
      }
    }
  }
}

TEST_CASE("the whole range") {
  for (int function = 0; function < function_count; ++function) {
    add_case(6, "values whose exp overflows or underflows", [=](Random&) {
      return activate({100, -100, 50, -50, 1e4f, -1e4f}, function);
    });
    add_case(8, "zeros, and the smallest and largest floats", [=](Random&) {
      return activate({0.0f, -0.0f, 1e-30f, -1e-30f, 1e20f, -1e20f, FLT_MAX, -FLT_MAX}, function);
    });
    for (const double limit : {0.1, 25.0, 120.0}) add_random_case(521, function, limit);
  }
}
