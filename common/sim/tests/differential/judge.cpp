/// @file
/// Condenses a differential program's tables into a recording, or compares them with one.
///
///     PROGRAM | judge record > RECORDING
///     PROGRAM | judge compare RECORDING
///
/// A recording has one line for each operation: its name, a tab, and its results. For an exact operation
/// those are a hash of all cases, then a letter that hashes each row, then one for each column; so a wrong
/// case lies where a changed row crosses a changed column. Approximate results cannot be hashed, and one case
/// of each row is kept whole. This file needs only the standard library, to build on any machine with a GPU.
#include <algorithm>
#include <bit>
#include <cmath>
#include <fstream>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <vector>

#include "table.hpp"

namespace differential {
namespace {

constexpr size_t most_cases_shown = 4;

bool is_exact(const Table& table) { return table.tolerance.ulps == 0 && table.tolerance.absolute == 0; }

/// The case that is kept of an approximate operation's row. Each column has its turn too.
int sample_of(int row) { return row * side + (row * 27 + 16) % side; }

/// Mixes `count` results that lie `stride` apart.
uint32_t hash(const Table& table, int first, int stride, int count) {
  uint64_t state = 0;
  for (int i = 0; i < count; ++i) {
    state = (state + table.results[first + i * stride] + 1) * 0x9e3779b97f4a7c15;
    state = (state ^ state >> 32) * 0xbf58476d1ce4e5b9;
    state ^= state >> 29;
  }
  return static_cast<uint32_t>(state);
}

std::string letters(const Table& table, int between_hashes, int within_hash) {
  constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (int i = 0; i < side; ++i) {
    text += alphabet[hash(table, i * between_hashes, within_hash, side) % alphabet.size()];
  }
  return text;
}

std::string condense(const Table& table) {
  std::ostringstream text;
  text << std::hex;
  if (is_exact(table)) {
    text << hash(table, 0, 1, case_count) << ' ' << letters(table, side, 1) << ' ' << letters(table, 1, side);
  } else {
    for (int row = 0; row < side; ++row) text << (row == 0 ? "" : " ") << table.results[sample_of(row)];
  }
  return text.str();
}

std::string describe_case(const Heading& heading, const Table& table, int number) {
  const auto [a, b, c] = heading.operands[number];
  std::ostringstream text;
  text << std::hex << std::showbase << "a = " << a << ", b = " << b << ", c = " << c << " gives "
       << table.results[number];
  return text.str();
}

std::vector<std::string> exact_differences(const Heading& heading, const Table& table,
                                           const std::string& recorded) {
  if (condense(table) == recorded) return {};
  std::string whole;
  std::string rows;
  std::string columns;
  std::istringstream(recorded) >> whole >> rows >> columns;
  if (rows.size() != side || columns.size() != side) return {"the recording is not of an exact operation"};

  std::vector<std::string> suspects{
      "some results differ; the suspects are where changed rows and columns cross"};
  const std::string own_rows = letters(table, side, 1);
  const std::string own_columns = letters(table, 1, side);
  for (int i = 0; i < case_count; ++i) {
    if (rows[i / side] != own_rows[i / side] && columns[i % side] != own_columns[i % side]) {
      suspects.push_back(describe_case(heading, table, i));
    }
  }
  return suspects;
}

template <class Real>
bool is_near(Real own, Real recorded, Tolerance tolerance) {
  if (std::isnan(own) || std::isnan(recorded)) return std::isnan(own) && std::isnan(recorded);
  if (std::isinf(own) || std::isinf(recorded)) return own == recorded;
  const Real size = std::abs(recorded);
  const Real ulp = size == 0 ? std::nextafter(size, Real{1}) : size - std::nextafter(size, Real{0});
  return std::abs(own - recorded) <= tolerance.ulps * ulp + tolerance.absolute;
}

bool is_near(const Table& table, uint64_t own, uint64_t recorded) {
  const auto as_float = [](uint64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); };
  if (table.result_bytes == sizeof(float)) return is_near(as_float(own), as_float(recorded), table.tolerance);
  return is_near(std::bit_cast<double>(own), std::bit_cast<double>(recorded), table.tolerance);
}

std::vector<std::string> near_differences(const Heading& heading, const Table& table,
                                          const std::string& recorded) {
  std::vector<std::string> differences;
  std::istringstream values(recorded);
  for (int row = 0; row < side; ++row) {
    uint64_t value = 0;
    if (!(values >> std::hex >> value)) return {"the recording is not of an approximate operation"};
    if (is_near(table, table.results[sample_of(row)], value)) continue;
    std::ostringstream text;
    text << describe_case(heading, table, sample_of(row)) << ", and on the GPU 0x" << std::hex << value;
    differences.push_back(text.str());
  }
  return differences;
}

template <class T>
bool read(T& object) {
  return static_cast<bool>(std::cin.read(reinterpret_cast<char*>(&object), sizeof object));
}

/// Calls `visit(name, heading, table)` for each table on the standard input.
template <class Visit>
void for_each_table(Visit visit) {
  const auto heading = std::make_unique<Heading>();
  const auto table = std::make_unique<Table>();
  while (read(*heading)) {
    for (int n = 0; n < heading->table_count && read(*table); ++n) {
      visit(std::string(heading->kernel) + ": " + table->operation, *heading, *table);
    }
  }
}

int record() {
  for_each_table([](const std::string& name, const Heading&, const Table& table) {
    std::cout << name << '\t' << condense(table) << '\n';
  });
  return 0;
}

/// Each operation's results by its name. Where a name is repeated, they stay in their order.
std::multimap<std::string, std::string> read_recording(const std::string& path) {
  std::multimap<std::string, std::string> recording;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const size_t tab = line.find('\t');
    if (tab != std::string::npos) recording.emplace(line.substr(0, tab), line.substr(tab + 1));
  }
  return recording;
}

int compare(const std::string& path) {
  auto recording = read_recording(path);
  if (recording.empty()) {
    std::cerr << "There is no recording in " << path << ".\n";
    return 2;
  }
  int agreeing = 0;
  int failing = 0;
  const auto report = [&](const std::string& name, const std::vector<std::string>& differences) {
    ++(differences.empty() ? agreeing : failing);
    if (!differences.empty()) std::cout << name << '\n';
    const size_t shown = std::min(differences.size(), most_cases_shown);
    for (size_t i = 0; i < shown; ++i) std::cout << "    " << differences[i] << '\n';
    if (shown < differences.size()) std::cout << "    and " << differences.size() - shown << " more\n";
  };
  for_each_table([&](const std::string& name, const Heading& heading, const Table& table) {
    if (!recording.contains(name)) return report(name, {"has not been recorded; run record.sh on a GPU"});
    const std::string recorded = recording.extract(recording.lower_bound(name)).mapped();
    report(name, (is_exact(table) ? exact_differences : near_differences)(heading, table, recorded));
  });
  for (const auto& [name, results] : recording) report(name, {"was recorded, but did not run"});
  std::cout << agreeing << " operations agree with the GPU, and " << failing << " do not.\n";
  return failing == 0 ? 0 : 1;
}

}  // namespace
}  // namespace differential

int main(int count, char** words) {
  const std::vector<std::string> arguments(words + 1, words + count);
  if (arguments.size() == 1 && arguments[0] == "record") return differential::record();
  if (arguments.size() == 2 && arguments[0] == "compare") return differential::compare(arguments[1]);
  std::cerr << "Usage: PROGRAM | judge record, or PROGRAM | judge compare RECORDING\n";
  return 2;
}
