/// @file
/// Reading and writing files so that neither Ctrl-C nor a second command leaves one half done.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace warpschool {

namespace fs = std::filesystem;

/// The file's bytes.
/// @throws Error if it is missing, is not a plain file or cannot be read.
std::string read_file(const fs::path& file);

/// Writes a file, replacing any of that name. A reader sees all of the old one or all of the new.
void replace_file(const fs::path& file, std::string_view bytes);

/// Writes a file unless the name is taken, and returns whether it did.
bool create_file(const fs::path& file, std::string_view bytes);

/// Moves `a.cu` into a folder as `a.1.cu`, or with the first number that is free, and returns its new path.
fs::path move_to_free_name(const fs::path& file, const fs::path& folder);

/// Removes the entries of a cache that were used longest ago, going by when they were last written.
/// @param cache    Its folder. Another command may be doing the same there.
/// @param capacity How much may stay.
/// @param size_of  How much of that an entry takes.
void evict_least_recently_used(const fs::path& cache, uintmax_t capacity,
                               uintmax_t (*size_of)(const fs::path&));

/// Throws an Error unless the folder exists in which this file is to be written.
/// @param file The file.
/// @param what What it will hold, such as "the report".
void require_folder_for(const fs::path& file, std::string_view what);

/// Whether this is a folder, and not a link to one.
bool is_plain_folder(const fs::path& path);

/// Whether this is a regular file, and not a link to one.
bool is_plain_file(const fs::path& path);

/// Whether a path is this folder or lies below it, going by their names alone.
bool lies_within(const fs::path& path, const fs::path& folder);

/// The absolute path of a file that a user named, with no `..` in it. A link keeps its own name.
fs::path full_path(const fs::path& file);

/// The path as a user would type it: from the working directory, if it lies below that.
std::string shown(const fs::path& path);

/// A new, private folder, removed with all that it holds when this object goes.
class ScratchFolder {
 public:
  ScratchFolder();
  /// Makes it in this folder, and not in the one for temporary files.
  /// @param parent The folder.
  explicit ScratchFolder(const fs::path& parent);
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  /// The folder.
  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

/// Owns an open file descriptor.
class Descriptor {
 public:
  /// Takes the result of a call such as open().
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  /// The descriptor, or -1 if it is not open.
  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

/// Keeps every other process that asks for the same lock waiting, for as long as this object lives.
class FileLock {
 public:
  /// Waits for the lock on a folder, or on a file, which is made if need be.
  explicit FileLock(const fs::path& path);

 private:
  Descriptor file_;
};

}  // namespace warpschool
