/// @file
/// An answer goes by its file's name. Where that fails, a person must look, since a guess could cost points.
#include "grade/submitted_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "course/workspace.hpp"
#include "grade/answer_reader.hpp"
#include "grade/name_list.hpp"
#include "support/strings.hpp"

namespace warpschool {
namespace {

constexpr size_t most_copies = 50;  // Of one answer, that are compared.

/// The runs of letters and of digits in a name, in lower case, with numbers as they are spoken: "02" is "2".
std::vector<std::string> words_in(const std::string& text) {
  const std::string name = in_lower_case(text);
  const auto kind = [](unsigned char c) {
    return std::isdigit(c) != 0 ? 1 : std::isalpha(c) != 0 || c > 127 ? 2 : 0;
  };
  std::vector<std::string> words;
  for (size_t at = 0; at < name.size(); ++at) {
    if (kind(name[at]) == 0) continue;
    if (at == 0 || kind(name[at - 1]) != kind(name[at])) words.emplace_back();
    if (words.back() == "0") words.back().clear();
    words.back() += name[at];
  }
  return words;
}

std::string extension_of(const fs::path& file) {
  return fmt::to_string(fmt::join(words_in(file.extension()), ""));
}

/// A file's bytes, or none if it is a link, is too large to be an answer, or cannot be read.
std::string text_if_readable(const fs::path& file) {
  try {
    const bool is_small = is_plain_file(file) && fs::file_size(file) <= most_answer_bytes;
    return is_small ? read_file(file) : "";
  } catch (const std::runtime_error&) {
    return "";
  }
}

/// Whether a file has to do with the lesson, though it may not count: `02_leaky_relu.cu.txt`, an earlier try
/// such as `old/02_leaky_relu.1.cu`, or the stub in the lesson's own folder.
bool concerns(const Lesson& lesson, const fs::path& file) {
  if (file.filename() == "exercise.cu" && file.parent_path().filename() == lesson.name()) return true;
  return is_named_for(lesson, file.stem()) || is_named_for(lesson, file.stem() += ".cu");
}

bool is_stub_of_course(const fs::path& file) {
  return file.filename() == "exercise.cu" && file.parent_path().parent_path().filename() == "lessons";
}

/// Whether a file could hold an answer to any lesson.
bool may_hold_code(const fs::path& name, const fs::path& file) {
  const std::string type = extension_of(name);
  if (type == "cu" || type == "gz" || is_other_archive(name) || archive_stem(name)) return true;
  if (type == "md" || is_header(name)) return false;
  const std::string text = text_if_readable(file);
  return contains(text, "__global__") && !contains(text, {"\0", 1});
}

/// The files that may be the answer, though they do not have its name.
std::vector<fs::path> possible_answers(const FileList& files, const Lesson& lesson) {
  const std::vector<Lesson> lessons = known_lessons();
  std::vector<fs::path> possible;
  std::vector<fs::path> others;
  bool has_code = false;
  for (const auto& entry : files) {
    const fs::path& name = entry.first;
    const bool is_this_lessons = concerns(lesson, name);
    if (!is_this_lessons && !may_hold_code(name, entry.second)) {
      others.push_back(name);
      continue;
    }
    has_code = true;
    const auto is_its_lesson = [&](const Lesson& any) { return concerns(any, name); };
    if (!is_this_lessons && (is_stub_of_course(name) || std::ranges::any_of(lessons, is_its_lesson)))
      continue;
    if (!equals_stub(lesson, text_if_readable(entry.second))) possible.push_back(name);
    if (possible.size() > most_names_listed) break;
  }
  // Someone who handed in only a PDF or a link meant that to be their work.
  return has_code ? possible : others;
}

/// Says what keeps a student without an answer from scoring 0, if anything does.
std::optional<SubmittedFile> doubt_about(const Student& student, const Lesson& lesson,
                                         const std::string& lack) {
  if (!student.trouble.empty()) return SubmittedFile{SubmittedFile::State::unreadable, student.trouble};
  std::vector<fs::path> files = possible_answers(student.files, lesson);
  if (!files.empty())
    return SubmittedFile{SubmittedFile::State::ambiguous, lack + ", but there is " + first_few(files)};
  for (const auto& [name, file] : student.earlier_files) {
    if (concerns(lesson, name) && !equals_stub(lesson, text_if_readable(file))) files.push_back(name);
  }
  if (files.empty()) return std::nullopt;
  return SubmittedFile{SubmittedFile::State::ambiguous,
                       lack + ", but an earlier attempt has " + first_few(files)};
}

SubmittedFile choose_answer(const Student& student, const Lesson& lesson,
                            const std::vector<fs::path>& files) {
  std::vector<fs::path> edited;
  for (const fs::path& file : files) {
    if (!equals_stub(lesson, text_if_readable(student.files.at(file)))) edited.push_back(file);
  }
  if (edited.empty()) {
    return doubt_about(student, lesson, files.front().string() + " still equals the stub")
        .value_or(SubmittedFile{.state = SubmittedFile::State::found,
                                .file = files.front(),
                                .text = text_if_readable(student.files.at(files.front()))});
  }
  if (edited.size() > most_copies)
    return {SubmittedFile::State::ambiguous, "too many files have its name: " + first_few(edited)};
  SubmittedFile first = read_answer(student.files, edited.front());
  const bool all_agree = std::all_of(edited.begin() + 1, edited.end(), [&](const fs::path& file) {
    const SubmittedFile other = read_answer(student.files, file);
    return other.text == first.text && other.headers == first.headers;
  });
  if (all_agree) return first;
  return {SubmittedFile::State::ambiguous, "these differ, so none was chosen: " + first_few(edited)};
}

}  // namespace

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
  for (const auto& [name, file] : student.files) {
    if (is_named_for(lesson, name)) files.push_back(name);
  }
  if (files.empty()) {
    const std::string lack =
        student.files.empty() ? "nothing was handed in" : fmt::format("there is no {}.cu", lesson.name());
    return doubt_about(student, lesson, lack).value_or(SubmittedFile{SubmittedFile::State::missing, lack});
  }
  try {
    return choose_answer(student, lesson, files);
  } catch (const std::runtime_error& error) {
    return {SubmittedFile::State::unreadable, error.what()};
  }
}

}  // namespace warpschool
