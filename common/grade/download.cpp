/// @file
/// Each file or folder goes by its own name, so an instructor can add a student's folder to any download.
#include "grade/download.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "grade/submitted_file.hpp"
#include "grade/upload.hpp"
#include "report/text.hpp"
#include "support/error.hpp"
#include "support/terminal.hpp"

namespace warpschool {
namespace {

/// The student whom a file or folder of the class belongs to, or nothing.
std::string owner_of(const Upload& upload) {
  if (upload.platform != Platform::none) return student_name(upload.listed_as, upload.id);
  if (is_plain_folder(upload.entry)) return upload.entry.filename();
  return is_other_archive(upload.entry) ? upload.entry.stem().string()
                                        : archive_stem(upload.entry).value_or("");
}

size_t students_named_by_platform(const std::vector<Upload>& uploads) {
  std::set<std::string> names;
  for (const Upload& upload : uploads) {
    if (upload.platform != Platform::none) names.insert(owner_of(upload));
  }
  return names.size();
}

/// What a student's own folder holds. A name such as gemm_128_128_tiled.cu may be of their own making, so it
/// counts as Canvas's only if a file with the same ID is a lesson's or an archive.
std::vector<Upload> uploads_in_own_folder(const fs::path& folder) {
  std::vector<Upload> uploads = uploads_in(folder);
  std::set<std::string> ids;
  for (const Upload& upload : uploads) {
    if (upload.platform != Platform::canvas) continue;
    const auto is_its_name = [&](const Lesson& lesson) { return is_named_for(lesson, upload.own_name); };
    if (archive_stem(upload.own_name) || std::ranges::any_of(known_lessons(), is_its_name))
      ids.insert(upload.id);
  }
  for (Upload& upload : uploads) {
    if (upload.platform == Platform::canvas && !ids.contains(upload.id)) upload = {.entry = upload.entry};
  }
  return uploads;
}

/// Opens the folder or archive that is a student's own. A platform's names in it were sorted there by hand.
void open_own_folder(const Upload& own, std::vector<Upload>& uploads, std::string& trouble) {
  const std::vector<Upload> inside =
      is_plain_folder(own.entry) ? uploads_in_own_folder(own.entry) : std::vector<Upload>{};
  const size_t students = students_named_by_platform(inside);
  if (students > 1) {
    trouble = "this folder holds the uploads of several students, so it must be graded by itself";
  } else if (students == 0 || is_copy_of_course(own.entry)) {
    uploads.push_back(
        {.entry = own.entry, .own_name = is_plain_folder(own.entry) ? "" : own.entry.filename()});
  } else {
    for (Upload upload : inside) {
      if (upload.platform == Platform::none) upload.own_name = upload.entry.filename();
      uploads.push_back(upload);
    }
  }
}

Student make_student(const std::string& name, const std::vector<Upload>& entries, Unpacker& unpacker) {
  Student student{.name = name};
  std::vector<Upload> uploads;
  for (const Upload& entry : entries) {
    if (entry.platform == Platform::none) open_own_folder(entry, uploads, student.trouble);
    if (entry.platform != Platform::none) uploads.push_back(entry);
  }
  for (const Upload& upload : uploads) {
    if (upload.platform == Platform::none) continue;
    student.platform = upload.platform;
    student.id = upload.id;
    student.listed_as = upload.listed_as;
    student.is_late = std::max(student.is_late, upload.is_late);
    student.handed_in = std::max(student.handed_in, upload.handed_in);
  }

  // The last attempt goes first, so that the others cannot use its limits up.
  const auto is_earlier = [&](const Upload& one) {
    return one.handed_in && one.handed_in < student.handed_in;
  };
  FileLister lister(unpacker, student.trouble);
  for (const Upload& upload : uploads) {
    if (!is_earlier(upload)) lister.add(upload.entry, upload.own_name, student.files);
  }
  for (const Upload& upload : uploads) {
    if (is_earlier(upload)) lister.add(upload.entry, upload.own_name, student.earlier_files);
  }
  return student;
}

/// What the class's folder holds, and its name.
struct ClassFolder {
  std::string name;
  std::vector<Upload> uploads;
};

ClassFolder open_class(const fs::path& path, const fs::path& output, Unpacker& unpacker) {
  fs::path folder = path;
  if (!fs::is_directory(path)) {
    // Each student's own limits apply later, so that one of them cannot have the whole class refused.
    UnpackLimits limits{.most_bytes = uint64_t{1} << 40, .most_entries = 2'000'000, .most_depth = 1000};
    const Unpacked unpacked = unpacker.unpack(path, limits);
    if (!unpacked.refusal.empty())
      throw Error(report::printable(fmt::format("{} {}.", shown(path), unpacked.refusal)));
    folder = unpacked.folder;
  }
  ClassFolder opened{archive_stem(path).value_or(path.filename()), uploads_in(folder)};
  std::erase_if(opened.uploads, [&](const Upload& upload) { return upload.entry == output; });
  return opened;
}

/// The only folder or archive here, if there is just one and no platform has named it.
std::optional<fs::path> only_container(const std::vector<Upload>& uploads) {
  const auto has_owner = [](const Upload& upload) { return !owner_of(upload).empty(); };
  if (students_named_by_platform(uploads) > 0) return std::nullopt;
  std::set<std::string> owners;
  for (const Upload& upload : uploads) owners.insert(owner_of(upload));
  owners.erase("");
  // An archive and the folder that it was unpacked into are one, and the folder sorts first.
  return owners.size() == 1 ? std::optional(std::ranges::find_if(uploads, has_owner)->entry) : std::nullopt;
}

/// Whether the only folder or archive of a class is itself the class, and not its one student.
bool holds_class(const fs::path& container, Unpacker& unpacker) {
  if (is_copy_of_course(container)) return false;
  if (!fs::is_directory(container)) return is_plain_file(container);
  const std::vector<Upload> uploads = uploads_in(container);
  if (students_named_by_platform(uploads) > 0 || container.string().ends_with("-submissions")) return true;
  if (const std::optional<fs::path> inner = only_container(uploads))
    return fs::is_directory(*inner) && holds_class(*inner, unpacker);
  return std::ranges::count_if(uploads, [&](const Upload& upload) {
           if (!is_plain_folder(upload.entry)) return archive_stem(upload.entry).has_value();
           const Student student = student_in(upload.entry, unpacker);
           return std::ranges::any_of(student.files,
                                      [](const auto& file) { return file.first.extension() == ".cu"; });
         }) > 1;
}

/// `gh classroom clone student-repos` makes ASSIGNMENT-submissions/ASSIGNMENT-LOGIN.
void find_github_login(const std::string& class_name, Student& student) {
  constexpr std::string_view ending = "submissions";
  if (student.platform != Platform::none || !class_name.ends_with("-submissions")) return;
  const std::string prefix = class_name.substr(0, class_name.size() - ending.size());
  if (!student.name.starts_with(prefix)) return;
  student.platform = Platform::github;
  student.id = student.name.substr(prefix.size());
}

}  // namespace

std::string student_name(const std::string& listed_as, const std::string& id) {
  constexpr size_t most_bytes = 160;  // A folder's name may have 255, and the ID must not be lost.
  const std::string brief = listed_as.substr(0, most_bytes);
  std::string name = brief.empty() || id.empty() ? brief + id : fmt::format("{} ({})", brief, id);
  std::ranges::replace(name, '/', '_');
  return name.empty() || name.starts_with('.') ? '_' + name : name;
}

Student student_in(const fs::path& folder, Unpacker& unpacker) {
  return make_student(folder.filename(), {{.entry = folder}}, unpacker);
}

std::vector<Student> students_in(const fs::path& path, const fs::path& output, Unpacker& unpacker) {
  ClassFolder folder = open_class(path, output, unpacker);
  constexpr int most_wrappers = 8;  // An archive can hold itself.
  for (int wrappers = 0; wrappers < most_wrappers; ++wrappers) {
    const std::optional<fs::path> container = only_container(folder.uploads);
    if (!container || !holds_class(*container, unpacker)) break;
    folder = open_class(*container, output, unpacker);
  }

  const bool is_download = students_named_by_platform(folder.uploads) > 0;
  std::map<std::string, std::vector<Upload>> by_student;
  for (const Upload& upload : folder.uploads) {
    // An archive beside a platform's files is the download that they came from.
    const bool is_stray = is_download && upload.platform == Platform::none && !is_plain_folder(upload.entry);
    if (const std::string owner = owner_of(upload); !owner.empty() && !is_stray) {
      by_student[owner].push_back(upload);
    } else {
      warn(report::printable(upload.entry.filename().string() + " is no student's, and is left out."));
    }
  }
  if (by_student.empty()) {
    throw Error(fmt::format(
        "{} must hold a folder for each student, or be a download from Canvas, Moodle or Blackboard.",
        shown(path)));
  }

  std::vector<Student> students;
  for (const auto& [name, uploads] : by_student) {
    Student& student = students.emplace_back(make_student(name, uploads, unpacker));
    find_github_login(folder.name, student);
    if (!student.trouble.empty()) warn(report::printable(fmt::format("{}: {}.", name, student.trouble)));
  }
  if (students.size() == 1)
    warn(report::printable("The class has only one student, " + students[0].name + '.'));
  return students;
}

}  // namespace warpschool
