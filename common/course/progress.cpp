/// @file
/// Reads and writes progress.json, whose format docs/commands.md gives.
#include "course/progress.hpp"

#include <fmt/core.h>

#include <optional>

#include "course/workspace.hpp"
#include "report/json.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/terminal.hpp"

namespace warpschool {
namespace {

using Json = nlohmann::json;

constexpr int format_version = 1;

fs::path progress_file() { return exercises_folder() / "progress.json"; }

Json empty_document() { return {{"format", format_version}, {"lessons", Json::object()}}; }

Progress progress_in(const Json& entry) {
  return {entry.value("stub", ""),
          entry.value("passed", ""),
          entry.value("hints_seen", size_t{0}),
          entry.value("marks", Marks{}),
          entry.value("stage", ""),
          entry.value("stage_hints_seen", std::map<std::string, size_t>{})};
}

/// The file's document, or nothing if it is damaged, as it is after a merge with conflicts.
std::optional<Json> load() {
  if (!fs::exists(progress_file())) return empty_document();
  try {
    const Json document = Json::parse(read_file(progress_file()));
    if (document.at("format").get<int>() > format_version) return std::make_optional(document);
    for (const auto& [name, entry] : document.at("lessons").get<Json::object_t>()) progress_in(entry);
    return std::make_optional(document);
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

/// The document to change. Call it with the folder locked.
Json load_for_update() {
  std::optional<Json> document = load();
  if (!document) {
    const fs::path kept = set_aside(progress_file());
    warn(fmt::format("{} was damaged, and is kept as {}. `./warpschool check all` restores your passes.",
                     shown(progress_file()), shown(kept)));
    return empty_document();
  }
  if (document->at("format") > format_version)
    throw Error(fmt::format("A later release of the course wrote {}.", shown(progress_file())));
  return *document;
}

}  // namespace

std::string fingerprint(std::string_view content) {
  uint64_t hash = 0xcbf29ce484222325;  // 64-bit FNV-1a.
  for (const unsigned char byte : content) {
    if (byte != '\r') hash = (hash ^ byte) * 0x100000001b3;
  }
  return fmt::format("{:016x}", hash);
}

Progress progress_of(const Lesson& lesson) {
  const Json document = load().value_or(empty_document());
  if (document.at("format") > format_version) return {};
  return progress_in(document.at("lessons").value(lesson.name(), Json::object()));
}

void warn_of_unreadable_progress() {
  const std::optional<Json> document = load();
  if (!document) {
    warn(
        fmt::format("{} is damaged, so no pass is shown. Your answers are unharmed: `./warpschool check all` "
                    "sets it aside and restores your passes.",
                    shown(progress_file())));
  } else if (document->at("format") > format_version) {
    warn(fmt::format("A later release of the course wrote {}, so no pass is shown.", shown(progress_file())));
  }
}

void update_progress(const Lesson& lesson, const std::function<void(Progress&)>& change) {
  try {
    fs::create_directories(exercises_folder());
    const FileLock lock(exercises_folder());
    Json document = load_for_update();
    Json entry = document["lessons"].value(lesson.name(), Json::object());
    Progress progress = progress_in(entry);
    change(progress);
    entry.update({{"stub", progress.stub},
                  {"passed", progress.passed},
                  {"hints_seen", progress.hints_seen},
                  {"marks", progress.marks},
                  {"stage", progress.stage},
                  {"stage_hints_seen", progress.stage_hints_seen}});
    document["lessons"][lesson.name()] = entry;
    replace_file(progress_file(), report::dump(document, 2) + '\n');
  } catch (const std::runtime_error& error) {
    warn(fmt::format("Your progress was not saved. {}", error.what()));
  }
}

}  // namespace warpschool
