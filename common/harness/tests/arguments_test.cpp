/// @file
/// The arguments of `try`: every way to write them, and a message for every way to get them wrong.
#include "harness/arguments.hpp"

#include <doctest/doctest.h>

#include "doubling.hpp"

using namespace warpschool::harness;

namespace {

void read_input(const char* text) {
  Arguments arguments(text);
  arguments.require_all_used(testing::doubling(arguments.array<float>("input")));
}

std::pair<int, int> shape_of(const char* text) {
  const Shape shape = Arguments(text).shape("m");
  return {shape.rows, shape.cols};
}

}  // namespace

TEST_CASE("brackets are optional, and commas or spaces part the numbers") {
  for (const char* text : {"x=[1,-2,0.5] k=3", "x=1,-2,.5 k=3", "k=3 x=1 -2 5e-1",
                           "x = [ +1, -2, 0.5 ], k = 3", "x=[1 -2\n0.5,]k=[3]"}) {
    CAPTURE(std::string(text));
    Arguments arguments(text);
    CHECK(arguments.array<float>("x") == std::vector{1.0f, -2.0f, 0.5f});
    CHECK(arguments.number<int>("k") == 3);
  }
}

TEST_CASE("malformed values are refused by name") {
  const std::pair<const char*, const char*> refusals[] = {
      {"", "`input` is missing"},
      {"inptu=1", "`input` is missing; you gave `inptu`"},
      {"1,2,3", "`1,2,3` has no name: write NAME=VALUE"},
      {"=1", "an `=` has no name before it"},
      {"input==1", "an `=` has no name before it"},
      {"input=[]", "`input` is empty: it needs at least one number"},
      {"input=[1,2", "the brackets in `input` do not pair up"},
      {"input=]1[", "the brackets in `input` do not pair up"},
      {"input=1,,2", "`input` has a comma with no number before it"},
      {"input=1,two", "`input` holds `two`, which is not a number"},
      {"input=1.5x", "`input` holds `1.5x`, which is not a number"},
      {"input=nan", "`input` holds nan, but every input must be finite"},
      {"input=1e39", "`input` holds 1e39, which is out of the range of its type"},
      {"input=1 input=2", "`input` is given twice"},
      {"input=1 beta=2", "this lesson has no input named `beta`"},
      {"input=1,2 n=3", "`n` is 3, but the other values make it 2"},
  };
  for (const auto& refusal : refusals)
    CHECK_THROWS_WITH_AS(read_input(refusal.first), refusal.second, UsageError);
  CHECK_NOTHROW(read_input("input=1,2 n=2"));
}

TEST_CASE("a scalar is one number of its type, within its range") {
  const auto lane = [](const char* text) { return Arguments(text).number<int>("k", 0, 31); };
  CHECK(lane("k=31") == 31);
  CHECK_THROWS_WITH(lane("k=32"), "`k` is 32, but must be at most 31");
  CHECK_THROWS_WITH(lane("k=-1"), "`k` is -1, but must be at least 0");
  CHECK_THROWS_WITH(lane("k=1.5"), "`k` holds `1.5`, which is not a whole number");
  CHECK_THROWS_WITH(lane("k=1,2"), "`k` takes one number, not 2");
  CHECK(Arguments("seed=18446744073709551615").number<unsigned long long>("seed") == ~0ULL);
}

TEST_CASE("a shape comes from nested brackets, from rows or from cols") {
  for (const char* text : {"m=[[1,2,3],[4,5,6]]", "m=1,2,3,4,5,6 rows=2", "m=1,2,3,4,5,6 cols=3"}) {
    CHECK(shape_of(text) == std::pair(2, 3));
  }
  CHECK_THROWS_WITH(shape_of("m=[[1,2],[3]]"), "the rows of `m` differ in length");
  CHECK_THROWS_WITH(shape_of("m=1,2,3 rows=2"), "`m` has 3 values, which do not divide into 2 rows");
  CHECK_THROWS_WITH(shape_of("m=1,2,3 cols=0"), "`cols` is 0, but must be at least 1");
  CHECK_THROWS_AS(shape_of("m=1,2,3"), UsageError);
}

TEST_CASE("a lesson may have its own names for the sides") {
  const auto rows_of = [](const char* text) { return Arguments(text).shape("a", "m", "k").rows; };
  CHECK(rows_of("a=1,2,3,4,5,6 m=2") == 2);
  CHECK(rows_of("a=1,2,3,4,5,6 k=2") == 3);
  CHECK_THROWS_WITH(rows_of("a=1,2 rows=2"),
                    "the shape of `a` is missing: give `m` or `k`, or write its rows as [[1,2],[3,4]]");
}

TEST_CASE("arrays that go together must be equally long") {
  CHECK_NOTHROW(Arguments("a=1,2 b=3,4").require_same_length("a", "b"));
  CHECK_THROWS_WITH(Arguments("a=1,2 b=3").require_same_length("a", "b"),
                    "`a` and `b` must be equally long, not 2 and 1");
  CHECK_NOTHROW(Arguments("a=[[1],[2]] b=3,4").require_same_length("a", "b"));
  CHECK_THROWS_WITH(Arguments("a=[[1],[2]] b=[[3,4]]").require_same_length("a", "b"),
                    "`a` and `b` must have the same shape");
}
