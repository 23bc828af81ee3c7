/// @file
/// scripts/unpack.py does the work.
#include "grade/unpacker.hpp"

#include <array>

#include "grade/script.hpp"
#include "support/strings.hpp"

namespace warpschool {
namespace {

constexpr std::array archive_endings{".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz"};

}  // namespace

std::optional<std::string> archive_stem(const fs::path& file) {
  const std::string name = file.filename();
  for (const std::string_view ending : archive_endings) {
    if (in_lower_case(name).ends_with(ending)) return name.substr(0, name.size() - ending.size());
  }
  return std::nullopt;
}

bool is_other_archive(const fs::path& file) {
  const std::string type = in_lower_case(file.extension());
  return type == ".rar" || type == ".7z";
}

Unpacked Unpacker::unpack(const fs::path& archive, UnpackLimits& limits) {
  if (fs::file_size(archive) > limits.most_bytes)
    return {.refusal = "is larger than " + std::to_string(limits.most_bytes >> 20) + " MiB"};

  // JSON cannot hold a path that is not UTF-8, but it can hold a link to one.
  const fs::path place = folder() / std::to_string(++count_);
  fs::create_directories(place / "files");
  fs::create_symlink(fs::absolute(archive), place / "archive");
  const nlohmann::json reply =
      call_script("unpack.py", {{"archive", (place / "archive").string()},
                                {"folder", (place / "files").string()},
                                {"most_bytes", limits.most_bytes},
                                {"most_entries", limits.most_entries},
                                {"most_depth", limits.most_depth},
                                {"used", {{"bytes", limits.bytes}, {"entries", limits.entries}}},
                                {"largest_file", most_answer_bytes},
                                {"largest_archive", UnpackLimits().most_bytes},
                                {"archive_endings", archive_endings}});
  if (const std::string refusal = reply.at("refusal"); !refusal.empty()) {
    fs::remove_all(place);
    return {.refusal = refusal};
  }
  limits.bytes = reply.at("used").at("bytes");
  limits.entries = reply.at("used").at("entries");
  return {.folder = place / "files"};
}

}  // namespace warpschool
