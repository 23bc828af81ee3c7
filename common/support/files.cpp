/// @file
/// Files, scratch folders and locks on POSIX calls.
#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <fstream>
#include <map>
#include <thread>

#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace warpschool {
namespace {

[[noreturn]] void fail_to(std::string_view verb, const fs::path& path, int error_number) {
  throw Error(fmt::format("Cannot {} {}: {}.", verb, shown(path), std::strerror(error_number)));
}

/// Writes the bytes under a passing name beside the file, and returns that name.
fs::path write_draft(const fs::path& file, std::string_view bytes) {
  fs::path draft = file.parent_path() / fmt::format(".{}.{}", file.filename().string(), getpid());
  std::ofstream stream(draft, std::ios::binary);
  stream << bytes;
  stream.close();
  if (!stream) {
    const int error_number = errno;
    unlink(draft.c_str());
    fail_to("write", file, error_number);
  }
  return draft;
}

fs::path temporary_folder() {
  std::error_code error;
  fs::path folder = fs::temp_directory_path(error);
  if (error) throw Error(fmt::format("Cannot use the folder that TMPDIR names: {}.", error.message()));
  return folder;
}

}  // namespace

std::string read_file(const fs::path& file) {
  if (fs::exists(file) && !fs::is_regular_file(file))
    throw Error(
        fmt::format("{} is {}.", shown(file), fs::is_directory(file) ? "a folder" : "not a plain file"));
  std::ifstream stream(file, std::ios::binary);
  std::string bytes;
  for (std::array<char, 65536> buffer; stream; bytes.append(buffer.data(), stream.gcount()))
    stream.read(buffer.data(), buffer.size());
  if (!stream.eof()) fail_to("read", file, errno);  // Half a file must not pass for the whole.
  return bytes;
}

void replace_file(const fs::path& file, std::string_view bytes) {
  fs::rename(write_draft(file, bytes), file);
}

bool create_file(const fs::path& file, std::string_view bytes) {
  const FileLock lock(file.parent_path());
  if (fs::exists(fs::symlink_status(file))) return false;
  replace_file(file, bytes);
  return true;
}

fs::path move_to_free_name(const fs::path& file, const fs::path& folder) {
  for (int number = 1;; ++number) {
    fs::path kept = folder / fmt::format("{}.{}{}", file.stem().string(), number, file.extension().string());
    if (fs::exists(fs::symlink_status(kept))) continue;
    fs::rename(file, kept);
    return kept;
  }
}

void evict_least_recently_used(const fs::path& cache, uintmax_t capacity,
                               uintmax_t (*size_of)(const fs::path&)) {
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
  std::error_code ignored;
  for (const fs::path& entry : fs::directory_iterator(cache))
    newest_first.emplace(fs::last_write_time(entry, ignored), entry);
  uintmax_t total = 0;
  for (const auto& [time, entry] : newest_first) {
    total += size_of(entry);
    if (total > capacity) fs::remove_all(entry, ignored);
  }
}

void require_folder_for(const fs::path& file, std::string_view what) {
  if (!fs::is_directory(file.parent_path()))
    throw Error(fmt::format("Cannot write {}: there is no folder {}.", what, shown(file.parent_path())));
}

bool is_plain_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(fs::symlink_status(path, ignored));
}

bool is_plain_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(fs::symlink_status(path, ignored));
}

bool lies_within(const fs::path& path, const fs::path& folder) {
  return (path / "").string().starts_with((folder / "").string());
}

fs::path full_path(const fs::path& file) {
  return fs::weakly_canonical(fs::absolute(file).parent_path()) / file.filename();
}

std::string shown(const fs::path& path) {
  std::error_code ignored;
  const fs::path relative = path.lexically_relative(fs::current_path(ignored));
  return relative.empty() || *relative.begin() == ".." ? path : relative;
}

ScratchFolder::ScratchFolder() : ScratchFolder(temporary_folder()) {}

ScratchFolder::ScratchFolder(const fs::path& parent) {
  std::string name = fs::absolute(parent) / "warpschool-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail_to("make", name, errno);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

FileLock::FileLock(const fs::path& path)
    : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC | (fs::is_directory(path) ? 0 : O_CREAT), 0666)) {
  if (file_.number() < 0) fail_to("open", path, errno);
  // Any other error means that the file system has no locks, and the work goes on without one.
  while (flock(file_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

}  // namespace warpschool
