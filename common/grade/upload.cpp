/// @file
/// A student's name and a file's may both hold underscores, so each layout is known by the part between them.
#include "grade/upload.hpp"

#include <algorithm>
#include <ctime>

#include "support/strings.hpp"

namespace warpschool {
namespace {

/// A name, cut at its underscores.
struct NameParts {
  explicit NameParts(const std::string& name) : parts(1) {
    for (const char c : name) {
      if (c == '_') parts.emplace_back();
      if (c != '_') parts.back() += c;
    }
  }

  /// The parts from `first` to before `last`, as they were in the name.
  [[nodiscard]] std::string joined(size_t first, size_t last = SIZE_MAX) const {
    std::string text;
    for (size_t i = first; i < std::min(last, parts.size()); ++i) text += (i > first ? "_" : "") + parts[i];
    return text;
  }

  std::vector<std::string> parts;
};

bool is_database_id(const std::string& word, size_t least_digits = 1) {
  return word.size() >= least_digits && word.front() != '0' &&
         word.find_first_not_of("0123456789") == std::string::npos;
}

/// NAME_ID_assignsubmission_PLUGIN, and then the file's name unless it is a folder. The default group has no
/// ID.
bool read_moodle_name(const NameParts& name, Upload& upload) {
  const size_t at = std::ranges::find(name.parts, "assignsubmission") - name.parts.begin();
  if (at == 0 || at + 1 >= name.parts.size()) return false;
  const std::string& plugin = name.parts[at + 1];
  if (plugin.find_first_not_of("abcdefghijklmnopqrstuvwxyz") != std::string::npos) return false;
  const bool has_id = at > 1 && is_database_id(name.parts[at - 1]);
  upload.platform = Platform::moodle;
  upload.id = has_id ? name.parts[at - 1] : "";
  upload.listed_as = name.joined(0, has_id ? at - 1 : at);
  upload.own_name = name.joined(at + 2);
  return true;
}

/// NAME_LATE_ID_FILEID_FILE, in which LATE is only there if it was. Text and links end in `text.html` and
/// `link.html` after the ID, and anonymous grading has `anon_CODE` for the name and the ID.
bool read_canvas_name(const NameParts& name, Upload& upload) {
  const std::vector<std::string>& parts = name.parts;
  for (size_t at = 1; at + 1 < parts.size(); ++at) {
    const bool is_anonymous = parts[at - 1] == "anon" && (at == 1 || (at == 2 && parts[0] == "LATE"));
    const bool is_page = name.joined(at + 1) == "text.html" || name.joined(at + 1) == "link.html";
    // With fewer digits, hw_3_12_histogram.cu would be one.
    const bool is_file = at + 2 < parts.size() && is_database_id(parts[at + 1], 3);
    if (!(is_anonymous || is_database_id(parts[at])) || !(is_page || is_file)) continue;
    const bool is_marked = at > 1 && (parts[at - 1] == "LATE" || parts[at - 1] == "late");
    upload.platform = Platform::canvas;
    upload.id = is_anonymous ? "anon_" + parts[at] : parts[at];
    upload.listed_as = is_anonymous ? "" : name.joined(0, is_marked ? at - 1 : at);
    upload.own_name = name.joined(is_page ? at + 1 : at + 2);
    upload.is_late = is_marked || parts[0] == "LATE";
    return true;
  }
  return false;
}

std::optional<std::chrono::sys_seconds> blackboard_time(const std::string& word) {
  std::tm time{};
  const char* rest = strptime(word.c_str(), "%Y-%m-%d-%H-%M-%S", &time);
  if (rest == nullptr || *rest != '\0' || word.size() != 19) return std::nullopt;
  return std::chrono::sys_seconds(std::chrono::seconds(timegm(&time)));
}

/// What stands for the file in which Blackboard describes an attempt, and keeps any text that was typed in.
constexpr const char* blackboard_receipt = "submission.txt";

/// ASSIGNMENT_LOGIN_attempt_TIME_FILE, with `attempt` in the course's language. The receipt ends in TIME.txt.
/// It leaves the assignment in the ID.
bool read_blackboard_name(const NameParts& name, Upload& upload) {
  for (size_t at = 3; at < name.parts.size(); ++at) {
    const std::string& word = name.parts[at];
    const bool is_last = at + 1 == name.parts.size();
    if (is_last && !word.ends_with(".txt")) return false;
    upload.handed_in = blackboard_time(is_last ? word.substr(0, word.size() - 4) : word);
    if (!upload.handed_in) continue;
    upload.platform = Platform::blackboard;
    upload.id = name.joined(0, at - 1);
    upload.own_name = is_last ? blackboard_receipt : name.joined(at + 1);
    return true;
  }
  return false;
}

/// A student's name and login.
using NameAndLogin = std::pair<std::string, std::string>;

/// Reads a receipt's first line, such as "Name: Jane Doe (jdoe)".
std::optional<NameAndLogin> read_receipt(const Upload& upload) {
  if (!is_plain_file(upload.entry) || fs::file_size(upload.entry) > most_answer_bytes) return std::nullopt;
  const std::string text = read_file(upload.entry);
  const std::string line = trimmed(text.substr(0, text.find('\n')));
  const size_t colon = line.find(':');
  const size_t bracket = line.rfind('(');
  if (bracket == std::string::npos || colon > bracket || !line.ends_with(')')) return std::nullopt;
  const std::string login = line.substr(bracket + 1, line.size() - bracket - 2);
  if (!upload.id.ends_with('_' + login)) return std::nullopt;
  return NameAndLogin{trimmed(line.substr(colon + 1, bracket - colon - 1)), login};
}

/// Takes the assignment off the front of each ID. The receipt says where it ends. Without one, as for a
/// group, it is what all the IDs begin with.
void find_blackboard_logins(std::vector<Upload>& uploads) {
  std::map<std::string, NameAndLogin> receipts;
  std::optional<std::string> common;
  for (const Upload& upload : uploads) {
    if (upload.platform != Platform::blackboard) continue;
    if (!common) common = upload.id;
    common->erase(std::ranges::mismatch(*common, upload.id).in1, common->end());
    // A student's own file may have the receipt's name, but then its path ends in that too.
    if (upload.own_name != blackboard_receipt || upload.entry.string().ends_with(blackboard_receipt))
      continue;
    if (const std::optional<NameAndLogin> receipt = read_receipt(upload)) receipts[upload.id] = *receipt;
  }
  for (Upload& upload : uploads) {
    if (upload.platform != Platform::blackboard) continue;
    if (const auto receipt = receipts.find(upload.id); receipt != receipts.end()) {
      std::tie(upload.listed_as, upload.id) = receipt->second;
    } else {
      upload.id.erase(0, common->rfind('_') + 1);
    }
  }
}

}  // namespace

std::vector<Upload> uploads_in(const fs::path& folder) {
  std::vector<Upload> uploads;
  std::error_code ignored;  // FileLister reports a student's folder that cannot be read.
  for (const fs::path& entry : fs::directory_iterator(folder, ignored)) {
    if (is_clutter(entry)) continue;
    Upload upload{.entry = entry};
    const NameParts name(entry.filename());
    const bool is_file = !is_plain_folder(entry);
    if (!read_moodle_name(name, upload) && is_file && !read_blackboard_name(name, upload))
      read_canvas_name(name, upload);
    uploads.push_back(std::move(upload));
  }
  std::ranges::sort(uploads, {}, &Upload::entry);
  find_blackboard_logins(uploads);
  return uploads;
}

}  // namespace warpschool
