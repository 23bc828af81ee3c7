/// @file
/// Walks the folders. It follows no link, which could lead to a solution or to another student's work.
#include "grade/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "course/workspace.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/terminal.hpp"

namespace warpschool {
namespace {

constexpr uintmax_t most_bytes = 1 << 20;  // For the answer and its headers together.

bool is_clutter(const fs::path& path) {
  const std::string name = path.filename();
  return name.starts_with('.') || name == "__MACOSX";
}

/// The runs of letters and of digits in a name, in lower case, with numbers as they are spoken: "02" is "2".
std::vector<std::string> words_in(const std::string& name) {
  const auto kind = [](unsigned char c) {
    return std::isdigit(c) != 0 ? 1 : std::isalpha(c) != 0 || c > 127 ? 2 : 0;
  };
  std::vector<std::string> words;
  for (size_t at = 0; at < name.size(); ++at) {
    if (kind(name[at]) == 0) continue;
    if (at == 0 || kind(name[at - 1]) != kind(name[at])) words.emplace_back();
    if (words.back() == "0") words.back().clear();
    words.back() += static_cast<char>(std::tolower(static_cast<unsigned char>(name[at])));
  }
  return words;
}

std::string extension_of(const fs::path& file) {
  return fmt::to_string(fmt::join(words_in(file.extension()), ""));
}

std::string listed(const Student& student, const std::vector<fs::path>& files) {
  constexpr size_t most = 5;
  std::vector<std::string> names;
  for (size_t i = 0; i < std::min(files.size(), most); ++i)
    names.push_back(files[i].lexically_relative(student.folder));
  return fmt::format("{}{}", fmt::join(names, ", "), files.size() > most ? " and more" : "");
}

/// Says what the student has that might be the answer under another name.
std::string remark_on_missing(const Student& student, const Lesson& lesson) {
  const std::vector<Lesson> lessons = all_lessons();
  std::vector<fs::path> strays;
  for (const fs::path& file : student.files) {
    const std::string type = extension_of(file);
    const bool has_lesson =
        std::ranges::any_of(lessons, [&](const Lesson& any) { return is_named_for(any, file); });
    const bool is_archive = type == "zip" || type == "gz" || type == "tgz" || type == "rar" || type == "7z";
    const bool has_other_type =
        is_named_for(lesson, file.stem()) || is_named_for(lesson, file.stem() += ".cu");
    if (!has_lesson && (type == "cu" || is_archive || has_other_type)) strays.push_back(file);
  }
  std::string remark = fmt::format("there is no {}.cu", lesson.name());
  if (!strays.empty()) remark += ", but there is " + listed(student, strays);
  return student.trouble.empty() ? remark : remark + "; " + student.trouble;
}

/// Reads a plain file, and takes its size from what is left.
std::string read_within(const Student& student, const fs::path& file, uintmax_t& bytes_left) {
  const std::string name = file.lexically_relative(student.folder);
  if (!fs::is_regular_file(fs::symlink_status(file))) throw Error(name + " is a link, or no plain file");
  if (fs::file_size(file) > bytes_left) throw Error(name + " takes the answer and its headers past 1 MiB");
  bytes_left -= fs::file_size(file);
  return read_file(file);
}

SubmittedFile read_paper(const Student& student, const fs::path& file) {
  uintmax_t bytes_left = most_bytes;
  SubmittedFile submitted{.state = SubmittedFile::State::found,
                          .file = file.lexically_relative(student.folder),
                          .text = read_within(student, file, bytes_left)};
  for (const fs::path& other : student.files) {
    const std::string type = extension_of(other);
    if (other.parent_path() == file.parent_path() && (type == "h" || type == "hpp" || type == "cuh"))
      submitted.headers[other.filename()] = read_within(student, other, bytes_left);
  }
  return submitted;
}

SubmittedFile choose_paper(const Student& student, const Lesson& lesson, const std::vector<fs::path>& files) {
  std::vector<SubmittedFile> papers;
  papers.reserve(files.size());
  for (const fs::path& file : files) papers.push_back(read_paper(student, file));
  const auto untouched = std::stable_partition(
      papers.begin(), papers.end(),
      [&](const SubmittedFile& submitted) { return !equals_stub(lesson, submitted.text); });
  const bool all_agree = std::all_of(papers.begin(), untouched, [&](const SubmittedFile& submitted) {
    return submitted.text == papers.front().text && submitted.headers == papers.front().headers;
  });
  if (all_agree) return papers.front();
  return {SubmittedFile::State::ambiguous, "these differ, so none was chosen: " + listed(student, files)};
}

}  // namespace

Student student_in(const fs::path& folder) {
  Student student{folder.filename(), folder};
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (is_clutter(*entry)) {
      entry.disable_recursion_pending();
    } else if (!fs::is_directory(entry->symlink_status())) {
      student.files.push_back(*entry);
    }
  }
  if (error) student.trouble = "a folder could not be read: " + error.message();
  std::ranges::sort(student.files);
  return student;
}

std::vector<Student> students_in(const fs::path& folder, const fs::path& output) {
  std::vector<fs::path> entries(fs::directory_iterator(folder), {});
  std::ranges::sort(entries);
  std::vector<Student> students;
  for (const fs::path& entry : entries) {
    if (is_clutter(entry) || entry == output) continue;
    if (fs::is_directory(fs::symlink_status(entry))) {
      students.push_back(student_in(entry));
    } else {
      warn(fmt::format("{} is not a folder, so it is no student's and is left out.", shown(entry)));
    }
  }
  if (students.empty())
    throw Error(fmt::format("{} must hold a folder for each student, and has none.", shown(folder)));
  return students;
}

bool is_named_for(const Lesson& lesson, const fs::path& file) {
  if (extension_of(file) != "cu") return false;
  // `reset` keeps earlier tries in exercises/old, and a student may hand the whole folder in.
  if (file.parent_path().filename() == "old" && file.stem().has_extension()) return false;

  std::vector<std::string> words = words_in(file.stem());
  const std::vector<std::string> wanted = words_in(lesson.name());
  if (!words.empty() && words.front() == wanted.front()) words.erase(words.begin());
  const std::string name = fmt::to_string(fmt::join(wanted.begin() + 1, wanted.end(), ""));
  while (!words.empty() && fmt::to_string(fmt::join(words, "")) != name) {
    if (words.back() != "copy" && std::isdigit(static_cast<unsigned char>(words.back().front())) == 0)
      return false;
    words.pop_back();
  }
  return !words.empty();
}

SubmittedFile find_submitted_file(const Student& student, const Lesson& lesson) {
  std::vector<fs::path> files;
  std::ranges::copy_if(student.files, back_inserter(files),
                       [&](const fs::path& file) { return is_named_for(lesson, file); });
  if (files.empty())
    return {student.trouble.empty() ? SubmittedFile::State::missing : SubmittedFile::State::unreadable,
            remark_on_missing(student, lesson)};
  try {
    return choose_paper(student, lesson, files);
  } catch (const std::runtime_error& error) {
    return {SubmittedFile::State::unreadable, error.what()};
  }
}

}  // namespace warpschool
