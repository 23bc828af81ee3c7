/// @file
/// Reads the list of dependencies that nvcc writes for make. It covers both the host's side and the device's.
#include "grade/bans.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/symbols.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/places.hpp"
#include "support/process.hpp"
#include "support/strings.hpp"

namespace warpschool {
namespace {

struct BannableLibrary {
  std::string_view name;
  std::string_view prefix;  // Of its headers' names.
};

constexpr auto bannable_libraries =
    std::to_array<BannableLibrary>({{"cub", "cub/"},
                                    {"thrust", "thrust/"},
                                    {"cooperative_groups", "cooperative_groups"},
                                    {"cublas", "cublas"},
                                    {"cudnn", "cudnn"},
                                    {"cufft", "cufft"},
                                    {"curand", "curand"},
                                    {"cusolver", "cusolver"},
                                    {"cusparse", "cusparse"}});

/// The files in nvcc's rule, which has one on each line after the first.
std::vector<fs::path> dependencies_in(const std::string& rule) {
  std::vector<fs::path> files;
  for (std::string line : lines_of(rule)) {
    if (!line.starts_with(' ')) continue;
    if (line.ends_with('\\')) line.pop_back();
    std::error_code no_such_file;  // `#line` can name anything.
    fs::path file = fs::canonical(trimmed(replaced(line, "\\ ", " ")), no_such_file);
    if (!no_such_file) files.push_back(std::move(file));
  }
  return files;
}

/// Where the headers that can be banned lie. Toolkits differ in that, but every file includes
/// crt/host_defines.h.
std::vector<fs::path> include_folders_of(const std::vector<fs::path>& files) {
  std::vector<fs::path> folders{fs::canonical(course_folder() / "common")};
  const auto always = std::ranges::find_if(
      files, [](const fs::path& file) { return file.string().ends_with("/crt/host_defines.h"); });
  if (always == files.end()) return folders;
  const fs::path toolkit = always->parent_path().parent_path();
  folders.insert(folders.end(), {toolkit / "cccl", toolkit});
  return folders;
}

std::set<std::string> include_names_of(const std::vector<fs::path>& files) {
  const std::vector<fs::path> folders = include_folders_of(files);
  std::set<std::string> names;
  for (const fs::path& file : files) {
    const auto folder =
        std::ranges::find_if(folders, [&](const fs::path& one) { return lies_within(file, one); });
    if (folder != folders.end()) names.insert(file.lexically_relative(*folder));
  }
  return names;
}

std::vector<fs::path> dependencies_of_stub(const Lesson& lesson) {
  const ScratchFolder scratch;
  const Build build = list_headers({lesson, lesson.stub(), Origin::other}, scratch.path());
  if (build.failure) throw Error(fmt::format("The stub of lesson {} does not compile.", lesson.number()));
  return dependencies_in(read_file(build.header_list));
}

}  // namespace

std::set<std::string> headers_of(const Build& build, const fs::path& answer) {
  if (!fs::exists(build.header_list)) return {};
  std::vector<fs::path> files = dependencies_in(read_file(build.header_list));
  const fs::path own_folder = fs::canonical(answer).parent_path();
  std::erase_if(files, [&](const fs::path& file) { return lies_within(file, own_folder); });
  return include_names_of(files);
}

std::set<std::string> libraries_of(const Build& build, const std::set<std::string>& headers) {
  // An answer links nothing but the runtime, so a call of another library fails the build, which names it.
  const bool lacks_library = build.failure && build.failure->kind == report::Kind::unsupported;
  std::set<std::string> used;
  for (const BannableLibrary& library : bannable_libraries) {
    const std::string_view linked = report::cuda_library_of(library.name);
    if ((lacks_library && !linked.empty() && build.failure->title.ends_with(linked)) ||
        std::ranges::any_of(headers,
                            [&](const std::string& header) { return header.starts_with(library.prefix); }))
      used.emplace(library.name);
  }
  return used;
}

void require_sound_bans(const std::vector<std::string>& bans, const Lesson& lesson) {
  std::vector<std::string_view> libraries;
  libraries.reserve(bannable_libraries.size());
  for (const BannableLibrary& library : bannable_libraries) libraries.push_back(library.name);

  std::vector<fs::path> of_stub;
  for (const std::string& name : bans) {
    if (std::ranges::count(libraries, name) > 0) continue;
    if (of_stub.empty()) of_stub = dependencies_of_stub(lesson);
    // A header has one name here, so another path to it would never match.
    const bool exists = std::ranges::any_of(include_folders_of(of_stub), [&](const fs::path& folder) {
      std::error_code ignored;
      if (!fs::is_regular_file(folder / name, ignored)) return false;
      std::vector<fs::path> with_it = of_stub;
      with_it.push_back(fs::canonical(folder / name));
      return include_names_of(with_it).contains(name);
    });
    if (!exists) {
      throw Error(
          fmt::format("Lesson {} bans \"{}\", which is neither a library nor a header of the course or the "
                      "CUDA toolkit. Name a header as an #include would, such as \"gpu/grid_reduce.cuh\", or "
                      "one of: {}.",
                      lesson.number(), name, fmt::join(libraries, ", ")));
    }
    if (include_names_of(of_stub).contains(name))
      throw Error(fmt::format("Lesson {} bans \"{}\", which even its stub includes.", lesson.number(), name));
  }
}

}  // namespace warpschool
