/// @file
/// Follows `#include "..."` as the compiler did on the student's machine, before a platform renamed the
/// files.
#include "grade/answer_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "support/error.hpp"
#include "support/places.hpp"
#include "support/strings.hpp"

namespace warpschool {
namespace {

/// A file's name in lower case, without the `-1` or ` (1)` that a second upload or download adds.
std::string name_before_upload(const fs::path& file) {
  std::string stem = file.stem();
  const bool has_bracket = stem.ends_with(')');
  const size_t mark = stem.find_last_not_of("0123456789", stem.size() - (has_bracket ? 2 : 1));
  if (mark != std::string::npos && stem[mark] == (has_bracket ? '(' : '-')) stem.resize(mark);
  return in_lower_case(trimmed(stem) + file.extension().string());
}

std::vector<fs::path> quoted_includes(const std::string& text) {
  std::vector<fs::path> names;
  for (const std::string& line : lines_of(without_comments(without_byte_order_mark(text)))) {
    const size_t open = line.find('"');
    const size_t close = line.find('"', open + 1);
    if (open == std::string::npos || close == std::string::npos) continue;
    std::string directive = line.substr(0, open);
    std::erase_if(directive, [](char c) { return c == ' ' || c == '\t'; });
    if (directive == "#include") names.emplace_back(line.substr(open + 1, close - open - 1));
  }
  return names;
}

bool is_header_of_course(const fs::path& name) {
  const fs::path common = course_folder() / "common";
  const fs::path file = (common / name).lexically_normal();
  std::error_code ignored;
  return lies_within(file, common) && fs::exists(file, ignored);
}

/// Whether a header can be written at this path beside the answer. Since files have a dot in their names and
/// folders have none, no file is in a folder's way.
bool is_writable_path(const fs::path& path) {
  constexpr size_t most_bytes = 200;
  return path.string().size() <= most_bytes && path.has_extension() && !contains(path.string(), {"\0", 1}) &&
         !contains(path.parent_path().string(), ".");
}

class AnswerReader {
 public:
  AnswerReader(const FileList& files, const fs::path& answer) : files_(files), answer_(answer) {}

  SubmittedFile read() {
    submitted_ = {.state = SubmittedFile::State::found, .file = answer_, .text = read_within_limit(answer_)};
    // A macro can name a header too, so all that lie beside the answer go with it.
    for (const auto& [name, place] : files_) {
      by_name_before_upload_[name_before_upload(name)].push_back(name);
      if (name.parent_path() == answer_.parent_path() && is_header(name)) take(name.filename(), name);
    }
    follow_includes(answer_.filename(), submitted_.text);
    while (!unfollowed_.empty()) {
      const fs::path header = unfollowed_.back();
      unfollowed_.pop_back();
      if (followed_.insert(header).second) follow_includes(header, submitted_.headers.at(header));
    }
    return submitted_;
  }

 private:
  std::string read_within_limit(const fs::path& name) {
    const fs::path& file = files_.at(name);
    if (!is_plain_file(file)) throw Error(name.string() + " is a link, or no plain file");
    if (fs::file_size(file) > bytes_left_)
      throw Error(name.string() + " takes the answer and its headers past 1 MiB");
    bytes_left_ -= fs::file_size(file);
    return read_file(file);
  }

  /// Gives one of the student's files a path below the answer's folder.
  void take(const fs::path& path, const fs::path& name) {
    if (!is_writable_path(path))
      throw Error(fmt::format("{:.80} has too long a path, or a dot in a folder's name", path.string()));
    submitted_.headers[path] = read_within_limit(name);
  }

  /// The file beside the answer that had this name. Uploading single files loses their folders.
  [[nodiscard]] std::optional<fs::path> renamed(const fs::path& wanted) const {
    const auto namesakes = by_name_before_upload_.find(name_before_upload(wanted));
    if (namesakes == by_name_before_upload_.end()) return std::nullopt;
    std::vector<std::string> beside;
    for (const fs::path& name : namesakes->second) {
      if (name.parent_path() == answer_.parent_path()) beside.push_back(name);
    }
    if (beside.size() == 1) return beside.front();
    throw Error(fmt::format(
        "{} includes {:.80}, which is not there, but may be {}", answer_.string(), wanted.string(),
        beside.empty() ? namesakes->second.front().string() : beside[0] + " or " + beside[1]));
  }

  void follow_includes(const fs::path& includer, const std::string& text) {
    for (const fs::path& wanted : quoted_includes(text)) {
      const fs::path path = (includer.parent_path() / wanted).lexically_normal();
      if (path.is_absolute() || !path.has_extension() || path == answer_.filename()) continue;
      if (submitted_.headers.contains(path)) {
        unfollowed_.push_back(path);
        continue;
      }
      const bool is_outside = *path.begin() == "..";
      std::optional<fs::path> name = answer_.parent_path() / path;
      if (!files_.contains(*name)) {
        if (is_header_of_course(wanted)) continue;
        if (is_outside)
          throw Error(fmt::format("{} includes {:.80}, which lies outside its folder", answer_.string(),
                                  wanted.string()));
        name = renamed(wanted);
      }
      if (!name) continue;  // The toolkit may have it. If not, the compiler says so.
      take(path, *name);
      unfollowed_.push_back(path);
    }
  }

  const FileList& files_;
  fs::path answer_;
  SubmittedFile submitted_;
  uintmax_t bytes_left_ = most_answer_bytes;
  std::vector<fs::path> unfollowed_;
  std::set<fs::path> followed_;
  std::map<std::string, std::vector<fs::path>> by_name_before_upload_;
};

}  // namespace

bool is_header(const fs::path& file) {
  const std::string type = in_lower_case(file.extension());
  return type == ".h" || type == ".hpp" || type == ".cuh";
}

SubmittedFile read_answer(const FileList& files, const fs::path& answer) {
  return AnswerReader(files, answer).read();
}

}  // namespace warpschool
