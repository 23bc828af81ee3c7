/// @file
/// The PTX and fat binary parsers, on good input and on damaged input.
#include <doctest/doctest.h>

#include <cstring>
#include <random>

#include "sim/tests/unit/parse_everything.hpp"

namespace warpschool::ptx {
namespace {

constexpr std::string_view sample = R"(
.version 9.0
.target sm_75, debug
.address_size 64
.extern .func (.param .b32 result) vprintf(.param .b64 format, .param .b64 arguments);
.global .align 4 .b8 table[12] = {1, 0, 0, 0, 2};
.global .attribute(.managed) .align 8 .u64 pointer = generic(table)+4;
.extern .shared .align 16 .b8 pool[];
.visible .entry kernel(.param .align 8 .b8 pair[16], .param .u64 .ptr .align 1 data) .maxntid 16, 4, 1
{
  .reg .b32 %r<3>;  /* %r0 to %r2 */
  .loc 1 14 5
  .loc 2 40 3, function_name $L__name+8, inlined_at 1 14 5
  @!%p1 shfl.sync.down.b32 %r1|%p2, %r2, -1, 0x1f, 0f3F800000;
  { .reg .b32 %r1; bra done; ld.global.v2.f32 {%r1, %r2}, [%rd1+-8]; done: }
  ret;
}
.file 1 "/a folder/caf\303\251.cu"
.section .debug_str { $L__name: .b8 95, 90 }
)";

std::string fatbin_of(std::string_view text, uint32_t compressed_size = 0) {
  const auto size = static_cast<uint32_t>(text.size());
  const uint32_t headers[] = {0xBA55ED50, 1 | 16 << 16,    32 + size, 0, 1, 32, size,
                              0,          compressed_size, 0,         0, 75};
  std::string bytes(sizeof headers, '\0');
  std::memcpy(bytes.data(), headers, sizeof headers);
  return bytes.append(text);
}

TEST_CASE("a module's variables, functions and files are read") {
  const Module module = parse_module(sample);
  CHECK(module.architecture == 75);
  CHECK(module.is_debug);
  CHECK(module.files.at(1) == "/a folder/café.cu");
  REQUIRE(module.variables.size() == 3);
  CHECK(module.variables[0].size == 12);
  CHECK(module.variables[0].initializers.size() == 5);
  CHECK(module.variables[1].is_managed);
  CHECK(module.variables[1].initializers.at(0).value.name == "table");
  CHECK(module.variables[1].initializers.at(0).value.bits == 4);
  CHECK(module.variables[2].is_extern);
  REQUIRE(module.functions.size() == 1);
  CHECK(module.functions[0].max_threads == 64);
  CHECK(module.functions[0].parameters.at(1).alignment == 8);
}

TEST_CASE("a body's operands, scopes and positions are read") {
  const Body body = parse_body(parse_module(sample).functions.at(0).body);
  REQUIRE(body.statements.size() == 4);
  const Statement& shuffle = body.statements[0];
  CHECK(shuffle.guard.value_or(Operand()).negated);
  CHECK(shuffle.modifiers == std::vector<std::string>{"sync", "down", "b32"});
  CHECK(shuffle.operands.at(0).items.at(1).name == "%p2");
  CHECK(shuffle.operands.at(2).bits == UINT64_MAX);
  CHECK(shuffle.operands.at(4).bits == 0x3f800000);
  CHECK(body.positions.at(body.positions.at(shuffle.position).inlined_at).line == 14);

  const Statement& load = body.statements[2];
  CHECK(load.operands.at(0).items.at(0).name != "%r1");
  CHECK(body.registers.contains(load.operands.at(0).items.at(0).name));
  CHECK(load.operands.at(0).items.at(1).name == "%r2");
  CHECK(load.operands.at(1).items.at(0).bits == static_cast<uint64_t>(-8));
  CHECK(body.labels.at(body.statements[1].operands.at(0).name) == 3);
}

TEST_CASE("sums and products of integers are worked out") {
  const Body body = parse_body("st.b32 [%rd1 + 16 * 3 - 4 + 2], 2 * 5 + 1;");
  CHECK(body.statements.at(0).operands.at(0).items.at(0).bits == 46);
  CHECK(body.statements.at(0).operands.at(1).bits == 11);
}

TEST_CASE("a position that says it is inlined into itself still has an end") {
  const Body body = parse_body(".loc 1 2 3, function_name f, inlined_at 1 2 3\n ret;");
  const int caller = body.positions.at(body.statements.at(0).position).inlined_at;
  CHECK(body.positions.at(caller).inlined_at == -1);
}

TEST_CASE("PTX is found in a fat binary unless it is compressed or cut off") {
  const std::string fatbin = fatbin_of(sample);
  CHECK(fatbin_at(fatbin.data()).size() == fatbin.size());
  CHECK(find_ptx(fatbin, 75).text == sample);
  CHECK_FALSE(parse_everything(fatbin_of(sample, 100)));
  for (size_t size = 2; size < fatbin.size(); ++size) CHECK_FALSE(parse_everything(fatbin.substr(0, size)));
}

TEST_CASE("damaged input is parsed or refused, and never more than that") {
  std::mt19937 random(1);
  int refused = 0;
  constexpr int trials = 5000;
  for (int trial = 0; trial < trials; ++trial) {
    std::string bytes = trial % 2 == 0 ? std::string(sample) : fatbin_of(sample);
    for (unsigned edits = 1 + random() % 4; edits > 0; --edits) {
      const char borrowed = sample[random() % sample.size()];
      bytes[random() % bytes.size()] = random() % 4 == 0 ? static_cast<char>(random()) : borrowed;
    }
    refused += parse_everything(bytes) ? 0 : 1;
  }
  CHECK(refused > 0);
  CHECK(refused < trials);
}

}  // namespace
}  // namespace warpschool::ptx
