/// @file
/// An entry is found by the job and its sources, and trusted only if they preprocess to the same text again.
///
/// A list of headers would miss one that newly shadows another, `__has_include` and `__TIME__`. The
/// preprocessor's output misses nothing, and takes a fraction of a build's time. nvcc's `--keep` leaves the
/// very text that it compiled, so a new entry needs no further run, and is right even after a save meanwhile.
#include "check/build_cache.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "support/machine.hpp"
#include "support/places.hpp"
#include "support/strings.hpp"

namespace warpschool {
namespace {

constexpr uintmax_t most_cached_bytes = uintmax_t{64} << 20;
constexpr size_t hash_length = 16;

std::string hash_of(std::string_view bytes) {
  return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes));
}

/// The file of this job's entry. Its name comes of all that decides the product, except the headers.
/// @return Nothing if the job must not be cached.
std::optional<fs::path> entry_for(const Job& job, const fs::path& product,
                                  const std::vector<fs::path>& sources) {
  // Flags from the environment could name further files to link.
  if (!(variable("NVCC_APPEND_FLAGS") + variable("NVCC_PREPEND_FLAGS")).empty()) return {};
  const std::optional<fs::path> cache = cache_folder("nvcc");
  if (!cache) return {};

  std::string facts = fs::current_path();
  for (const std::string& word : job.words)
    facts += '\0' + (word == product ? product.filename().string() : word);
  std::set<fs::path> stems;
  for (const fs::path& source : sources) {
    if (!stems.insert(source.stem()).second) return {};  // `--keep` names its files by the stem alone.
    facts += hash_of(read_file(source));
  }
  // The compilers and the linker read too many variables to list, so all count but the shell's own.
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!text.starts_with("_=") && !text.starts_with("OLDPWD=") && !text.starts_with("SHLVL="))
      facts += '\0' + text;
  }
  // A compiler may be a script that stays the same while the program behind it is replaced.
  for (const std::string& compiler : {nvcc_program(), host_compiler()})
    facts += run({.words = {compiler, "--version"}}).output;
  const fs::path bin = fs::canonical(nvcc_program()).parent_path();
  for (const fs::path& tool : {fs::path(host_compiler()), bin / "nvcc", bin / "nvcc.profile", bin / "ptxas",
                               bin / "../nvvm/bin/cicc", programs_folder() / "lib/libwarpsim.so"}) {
    if (fs::exists(tool))
      facts +=
          fmt::format(" {} {}", fs::file_size(tool), fs::last_write_time(tool).time_since_epoch().count());
  }
  return *cache / hash_of(facts);
}

/// The hashes of the preprocessed files that `--keep` has left, one after another. It gives none if one of
/// them has the assembler read a further file.
std::string hashes_of_preprocessed(const ScratchFolder& kept) {
  std::string hashes;
  for (const fs::path& file : fs::directory_iterator(kept.path())) {
    if (file.extension() != ".ii") continue;
    const std::string text = read_file(file);
    if (contains(text, ".incbin") || contains(text, ".include")) return "";
    hashes += hash_of(file.filename().string() + text);
  }
  return hashes;
}

Outcome run_keeping(Job job, const ScratchFolder& kept) {
  job.words.insert(job.words.begin() + 1, {"--keep", "--keep-dir", kept.path()});
  return run(job);
}

/// Whether the output may hold a warning of the preprocessor's, whose cause leaves no trace in its text.
/// nvcc's own warnings have a number before the colon.
bool has_preprocessor_warning(const Outcome& outcome) { return contains(outcome.output, ": warning: "); }

/// Whether the job's sources preprocess, for the host and for the device, to texts with these hashes.
bool preprocesses_to(const std::string& hashes, Job job, const fs::path& product) {
  std::erase_if(job.words, [&](const std::string& word) { return word == "-o" || word == product; });
  job.words.insert(job.words.begin() + 1,
                   "-M");  // Stop after preprocessing. `-E` would do only the device's side.
  const ScratchFolder kept;
  const Outcome outcome = run_keeping(job, kept);
  const std::string present = hashes_of_preprocessed(kept);
  for (size_t at = 0; at < hashes.size(); at += hash_length) {
    if (!contains(present, hashes.substr(at, hash_length))) return false;
  }
  return outcome.succeeded() && !has_preprocessor_warning(outcome);
}

/// An entry holds the hash of its remainder, the hashes of the preprocessed files, a zero byte, what nvcc
/// printed, a zero byte and the product. Afterwards, the entries that were used longest ago make room.
void store(const fs::path& entry, const std::string& hashes, const Outcome& outcome,
           const fs::path& product) {
  if (hashes.empty() || has_preprocessor_warning(outcome) || outcome.output.find('\0') != std::string::npos)
    return;
  const std::string bytes = hashes + '\0' + outcome.output + '\0' + read_file(product);
  replace_file(entry, hash_of(bytes) + bytes);
  evict_least_recently_used(entry.parent_path(), most_cached_bytes,
                            [](const fs::path& file) { return fs::file_size(file); });
}

/// Writes the product if the entry is whole and still right, and returns what nvcc printed when it made it.
std::optional<Outcome> restore(const fs::path& entry, const Job& job, const fs::path& product) {
  std::string bytes = read_file(entry);
  const std::string checksum = bytes.substr(0, hash_length);
  if (checksum != hash_of(bytes.erase(0, hash_length))) return std::nullopt;
  const size_t output = bytes.find('\0') + 1;
  const size_t end_of_output = bytes.find('\0', output);
  if (!preprocesses_to(bytes.substr(0, output - 1), job, product)) return std::nullopt;
  fs::last_write_time(entry, fs::file_time_type::clock::now());
  replace_file(product, bytes.substr(end_of_output + 1));
  fs::permissions(product, fs::perms::owner_all);
  return Outcome{.output = bytes.substr(output, end_of_output - output)};
}

}  // namespace

Outcome run_cached(const Job& job, const fs::path& product, const std::vector<fs::path>& sources) {
  std::optional<fs::path> entry;
  try {
    entry = entry_for(job, product, sources);
    if (entry && fs::exists(*entry)) {
      if (std::optional<Outcome> outcome = restore(*entry, job, product)) return *outcome;
    }
  } catch (const std::runtime_error&) {
    // The folder is read-only, or another command has removed the entry. If nvcc is hindered too, it says so.
  }
  if (!entry) return run(job);

  const ScratchFolder kept;
  Outcome outcome = run_keeping(job, kept);
  try {
    if (outcome.succeeded()) store(*entry, hashes_of_preprocessed(kept), outcome, product);
  } catch (const std::runtime_error&) {
    // A full cache folder costs only the next build's time.
  }
  return outcome;
}

}  // namespace warpschool
