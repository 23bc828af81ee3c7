/// @file
/// The tables.
#include <fmt/core.h>

#include <algorithm>

#include "bench/views.hpp"

namespace warpschool::bench {
namespace {

using Row = std::vector<std::string>;

/// Lays rows out under the first. The leading `text_columns` are set to the left, and the rest to the right.
std::string table_of(const std::vector<Row>& rows, size_t text_columns = 1) {
  std::vector<size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      text += "| " + (i < text_columns ? row[i] + padding : padding + row[i]) + ' ';
    }
    text += "|\n";
    if (&row != &rows.front()) continue;
    for (size_t i = 0; i < row.size(); ++i)
      text += '|' + std::string(widths[i] + 1, '-') + (i < text_columns ? '-' : ':');
    text += "|\n";
  }
  return text;
}

std::string percent(std::optional<double> share) { return share ? fmt::format("{:.0f}%", *share * 100) : ""; }

std::string ratio_text(std::optional<double> value) { return value ? fmt::format("{:.3f}", *value) : ""; }

/// The cells under "TFLOP/s", or else under "GB/s" and "of copy".
Row rates_of(const ResultGroup& group, const Result& result) {
  if (group.counts_operations()) {
    const std::optional<double> rate = group.tflop_per_second(result);
    return {rate ? fmt::format("{:.1f}", *rate) : ""};
  }
  return {result.timed() ? fmt::format("{:.0f}", result.gb_per_second()) : "",
          percent(group.share_of_copy(result))};
}

/// Why some candidates have no time.
std::string problems_in(const ResultGroup& group) {
  std::string text;
  for (const Result& result : group.results) {
    if (result.timed()) continue;
    text +=
        fmt::format("No time for {} at {}: {}.\n\n", result.name, caption_of(group), result.timing.problem);
  }
  return text;
}

/// A line for each candidate.
std::string full_table(const ResultGroup& group) {
  std::vector<Row> rows;
  const auto add_row = [&](Row cells, const Row& rates, const std::string& last) {
    cells.insert(cells.end(), rates.begin(), rates.end());
    cells.push_back(last);
    rows.push_back(cells);
  };
  add_row({caption_of(group), "microseconds", "spread"},
          group.counts_operations() ? Row{"TFLOP/s"} : Row{"GB/s", "of copy"}, "best peer / this");
  for (const Result& result : group.results) {
    add_row({result.name, time_of(result), result.timed() ? fmt::format("{:.2f}", result.timing.spread) : ""},
            rates_of(group, result), ratio_text(group.ratio_to_best_peer(result)));
  }
  return table_of(rows) + '\n' + problems_in(group);
}

/// A line for each shape of a set, and a column of times for each candidate.
std::string brief_table(const std::vector<ResultGroup>& groups, const std::string& set) {
  std::vector<Row> rows{{set + ", microseconds"}};
  std::vector<std::string> ratios{"best peer / last step"};
  std::string problems;
  for (const ResultGroup& group : groups) {
    if (group.any().set != set) continue;
    rows.push_back({caption_of(group)});
    for (const Result& result : group.results) {
      Row& names = rows.front();
      const size_t column = std::find(names.begin(), names.end(), result.name) - names.begin();
      if (column == names.size()) names.push_back(result.name);
      rows.back().resize(names.size());
      rows.back()[column] = time_of(result);
    }
    const Result* step = group.last(role::step);
    ratios.push_back(step != nullptr ? ratio_text(group.ratio_to_best_peer(*step)) : "");
    problems += problems_in(group);
  }
  if (rows.size() == 1) return "";

  const size_t columns = rows.front().size();
  const bool has_peers =
      std::any_of(ratios.begin() + 1, ratios.end(), [](auto& text) { return !text.empty(); });
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i].resize(columns);
    if (has_peers) rows[i].push_back(ratios[i]);
  }
  return table_of(rows) + '\n' + problems;
}

}  // namespace

bool is_one_of_many(const ResultGroup& group) {
  return group.any().set == "sweep" || group.any().set == "largest";
}

std::string caption_of(const ResultGroup& group) {
  std::string shape = group.any().shape;
  std::string variant;
  if (const size_t colon = shape.find(':'); colon != std::string::npos) {
    variant = shape.substr(0, colon) + ", ";
    shape.erase(0, colon + 1);
  }
  std::string sides;
  for (const char c : shape) sides += c == 'x' ? " x " : std::string(1, c);
  return variant + (sides == shape ? "n = " + shape : sides);
}

std::string time_of(const Result& result) {
  if (!result.timed()) return "no time";
  const double time = result.timing.microseconds;
  return fmt::format("{:.{}f}", time, time < 10 ? 2 : time < 1000 ? 1 : 0);
}

std::string tables_of(const std::vector<ResultGroup>& groups) {
  std::string text;
  for (const ResultGroup& group : groups) {
    if (!is_one_of_many(group)) text += full_table(group);
  }
  return text + brief_table(groups, "sweep") + brief_table(groups, "largest");
}

std::string summary_of(const Figures& figures) {
  std::vector<Row> rows{{"lesson", "shape", "best peer", "its microseconds", "the last step's", "of copy",
                         "best peer / last step"}};
  for (const std::string& lesson : figures.lessons()) {
    for (const ResultGroup& group : figures.groups(lesson)) {
      const Result* step = group.last(role::step);
      if (step == nullptr || is_one_of_many(group)) continue;
      const Result* peer = group.best_peer();
      const Result* twin = group.last(role::python);
      if (peer != nullptr && peer->in_python && twin != nullptr && step->timed())
        step = twin;  // On its arrays.
      rows.push_back({lesson, caption_of(group), peer != nullptr ? peer->name : "none",
                      peer != nullptr ? time_of(*peer) : "", time_of(*step),
                      group.counts_operations() ? "" : percent(group.share_of_copy(*step)),
                      ratio_text(group.ratio_to_best_peer(*step))});
    }
  }
  return table_of(rows, 3);
}

}  // namespace warpschool::bench
