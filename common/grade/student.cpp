/// @file
/// Walks the folders. It follows no link, which could lead to a solution or to another student's work.
#include "grade/student.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace warpschool {
namespace {

constexpr int most_nesting = 3;  // Archives within each other.
constexpr int most_archives = 32;
constexpr int most_refusals = 3;  // Each can cost as much time as all of one student's limits allow.

bool is_folder_of_course(const fs::path& folder) {
  const std::string name = folder.filename();
  return is_plain_folder(folder) &&
         (name == "lessons" || name == "solutions" || name == "common" || name == "docs" || name == "build");
}

}  // namespace

bool is_clutter(const fs::path& path) {
  const std::string name = path.filename();
  // Moodle's folder for a student with only one name can begin with ". ".
  return (name.starts_with('.') && !name.starts_with(". ")) || name == "__MACOSX";
}

bool is_copy_of_course(const fs::path& folder) {
  return is_plain_folder(folder / "lessons") &&
         (is_plain_folder(folder / "solutions") || is_plain_folder(folder / "common"));
}

void FileLister::add(const fs::path& entry, const fs::path& name, FileList& files, int nesting) {
  if (is_plain_folder(entry)) return add_folder(entry, name, files, nesting);
  if (archive_stem(entry) && is_plain_file(entry)) return add_archive(entry, name, files, nesting);
  // Two uploads can have one name once the platform's prefix is gone, and neither may hide the other.
  fs::path free_name = name;
  for (int number = 2; files.contains(free_name); ++number) free_name = std::to_string(number) / name;
  files[free_name] = entry;
}

void FileLister::add_folder(const fs::path& folder, const fs::path& name, FileList& files, int nesting) {
  const bool is_course = is_copy_of_course(folder);
  for (const fs::path& entry : entries_of(folder)) {
    if (is_course && is_folder_of_course(entry)) {
      add_from_course(entry, name / entry.filename(), files);
    } else {
      add(entry, name / entry.filename(), files, nesting);
    }
  }
}

/// These folders hold answers that are not the student's. So it takes only what a student may have put there
/// or edited by mistake: a .cu file at the top, a lesson's stub, and a file with its lesson's full name.
void FileLister::add_from_course(const fs::path& folder, const fs::path& name, FileList& files) {
  for (const fs::path& entry : entries_of(folder)) {
    if (entry.extension() == ".cu") files[name / entry.filename()] = entry;
    if (!is_plain_folder(entry)) continue;
    for (const fs::path& file : entries_of(entry)) {
      if (file.filename() == "exercise.cu" || file.filename() == (entry.filename() += ".cu"))
        files[name / entry.filename() / file.filename()] = file;
    }
  }
}

void FileLister::add_archive(const fs::path& archive, const fs::path& name, FileList& files, int nesting) {
  if (refusals_ >= most_refusals) return;
  Unpacked unpacked;
  if (nesting >= most_nesting) {
    unpacked.refusal = fmt::format("lies within {} other archives", most_nesting);
  } else if (++archives_ > most_archives) {
    unpacked.refusal = fmt::format("comes after {} other archives", most_archives);
  } else {
    unpacked = unpacker_.unpack(archive, limits_);
  }
  if (unpacked.refusal.empty()) return add_folder(unpacked.folder, name, files, nesting + 1);
  ++refusals_;
  note(fmt::format("{} {}", name.string(), unpacked.refusal));
}

std::vector<fs::path> FileLister::entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (!is_clutter(*entry)) entries.push_back(*entry);
  }
  if (error) note("a folder could not be read: " + error.message());
  std::ranges::sort(entries);
  return entries;
}

void FileLister::note(const std::string& trouble) {
  if (trouble_.find(trouble) == std::string::npos) trouble_ += (trouble_.empty() ? "" : "; ") + trouble;
}

}  // namespace warpschool
