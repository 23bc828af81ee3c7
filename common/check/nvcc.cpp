/// @file
/// nvcc's command lines, and the wording of its failures.
#include "check/nvcc.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "check/build_cache.hpp"
#include "check/diagnostics.hpp"
#include "check/limits.hpp"
#include "check/machine_failure.hpp"
#include "check/runners.hpp"
#include "check/source_text.hpp"
#include "report/text.hpp"
#include "support/config.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/gpu_detection.hpp"
#include "support/places.hpp"
#include "support/process.hpp"
#include "support/strings.hpp"

namespace warpschool {
namespace {

using report::Finding;
using report::Kind;
using report::Note;

constexpr double patience = 600;   // Seconds. Thrust under -G takes about 25.
constexpr size_t most_errors = 5;  // Later ones tend to follow from the first.

/// One use of nvcc.
struct Compilation {
  std::vector<fs::path> sources;
  std::vector<std::string> flags;
  Target target;
  std::string architecture;  ///< Such as "75" or "90a".
  fs::path product;
  std::stop_token stop;
  bool may_be_cached = true;
  bool is_program = false;  ///< Then the user chooses its flags, which a lesson's answer cannot.
};

/// nvcc passes paths to a shell in double quotes, where these characters would take effect.
void require_plain_path(const fs::path& path, const std::string& also = "") {
  const size_t at = path.string().find_first_of("$`\"\\\n" + also);
  if (at == std::string::npos) return;
  throw Error(fmt::format("nvcc cannot work with the `{}` in the path {}. Rename the file or folder.",
                          path.string()[at], path.string()));
}

/// A path as the value of an option that takes a list, where a bare comma would split it.
std::string list_item(const fs::path& path) {
  require_plain_path(path, "'");  // Here nvcc puts a backslash before it, which the shell keeps.
  return contains(path.string(), ",") ? fmt::format("\"{}\"", path.string()) : path.string();
}

std::string simulator_folder() { return list_item(programs_folder() / "lib"); }

Outcome run_nvcc(const Compilation& compilation) {
  const fs::path common = course_folder() / "common";
  // `-arch=sm_90a` would build for compute_90 as well, where `wgmma` is an error.
  Job job{.words = {nvcc_program(), "-ccbin", host_compiler(), "-arch=compute_" + compilation.architecture,
                    fmt::format("-code=sm_{0},compute_{0}", compilation.architecture)},
          // Messages in English, and temporary files where they are removed even if nvcc is killed.
          .environment = {{"LC_ALL", "C"}, {"TMPDIR", compilation.product.parent_path()}},
          .patience = patience,
          .stop = compilation.stop,
          .megabytes = allowed_megabytes()};
  // A tool whose write fails may leave half a file for the next, which then reports an error in the code. And
  // nvcc removes its files as it ends, so only while it runs can we see that the disk is full.
  job.must_end = [&](pid_t) {
    require_disk_space(compilation.product.parent_path());
    return false;
  };
  // Findings need lines on both sides, and the simulator reads the PTX as text.
  // With DWARF 5, the addr2line of binutils 2.40 puts a host template's lines in the wrong file.
  job.words.insert(job.words.end(), {"-g", "-Xcompiler=-gdwarf-4",
                                     compilation.target.debug ? "-G" : "-lineinfo", "--no-compress"});
  job.words.insert(job.words.end(), {"-o", compilation.product});
  job.words.insert(job.words.end(), compilation.flags.begin(), compilation.flags.end());
  job.words.insert(job.words.end(), {"-I", list_item(common), "-I", list_item(common / "check/include")});
  // NVIDIA's wheels keep their libraries in lib/, but their nvcc looks in lib64/.
  if (toolkit_folder().parent_path().filename() == "nvidia")
    job.words.insert(job.words.end(), {"-L", list_item(toolkit_folder() / "lib")});
  for (const fs::path& source : compilation.sources) {
    require_plain_path(source);
    job.words.push_back(source);
  }
  Outcome outcome =
      compilation.may_be_cached ? run_cached(job, compilation.product, compilation.sources) : run(job);
  if (!compilation.stop.stop_requested()) require_intact_compilation(outcome);
  return outcome;
}

/// What to do about an error that is known to puzzle beginners, or "".
std::string advice_on(const std::string& error) {
  if (contains(error, "expected a \";\""))
    return "nvcc notices a missing semicolon only at the next word, so look at the line before too.";
  if (contains(error, "__device_builtin_variable_")) {
    return "threadIdx, blockIdx, blockDim and gridDim exist only in a kernel. This is host code, which runs "
           "once, on the CPU, and launches the kernel.";
  }
  if (needs_device_runtime(error))
    return "A kernel can launch another, or call the runtime, only with -rdc=true.";
  if (contains(error, "reference to `main'"))
    return "A program needs a main(). To run a lesson's solve(), use `./warpschool check`.";
  if (contains(error, "undefined reference"))
    return "It is declared, but nothing defines it with the same name and the same parameters.";
  return "";
}

/// Whether the code would compile as C++17, which most books and samples assume and which is nvcc's own
/// default.
bool compiles_as_cpp17(Compilation compilation) {
  const auto standard = std::ranges::find(compilation.flags, "-std=c++20");
  if (standard == compilation.flags.end()) return false;
  *standard = "-std=c++17";
  return run_nvcc(compilation).succeeded();
}

/// Whether the error could come of a name or a keyword that C++20 has added. To find out takes another run of
/// nvcc.
bool may_come_of_cpp20(const Diagnostics& diagnostics) {
  static const std::regex keyword(
      R"(\b(concept|requires|consteval|constinit|char8_t|co_(await|return|yield))\b)");
  const Note& error = diagnostics.errors.front();
  return diagnostics.clash || contains(error.text, "is ambiguous") ||
         std::regex_search(report::source_line(error.where), keyword);
}

/// What to do about a name that the language or a header has taken, or "".
std::string advice_on_names(const Compilation& compilation, const Diagnostics& diagnostics) {
  std::string advice;
  if (const std::optional<NameClash>& clash = diagnostics.clash) {
    advice = fmt::format(
        "The header {} declares `{}` too, and nvcc includes many headers by itself. Give yours "
        "another name, or delete it if the header's will do. ",
        clash->header, clash->name);
  }
  if (!compilation.is_program && !may_come_of_cpp20(diagnostics)) return advice;
  if (!compiles_as_cpp17(compilation)) return advice;
  if (compilation.is_program)
    return advice +
           "The program does compile as C++17, nvcc's own default. `sim` builds C++20 unless you add "
           "-std=c++17.";
  return advice +
         "The code does compile with -std=c++17, so C++20 has taken a name that it uses. A lesson is always "
         "built as C++20: here, rename yours.";
}

Finding compile_error(const Compilation& compilation, const Diagnostics& diagnostics) {
  std::vector<Note> errors = diagnostics.errors;
  if (std::optional<Finding> finding = look_alike_character(errors.front().where)) return *finding;

  std::string advice = advice_on(errors.front().text);
  if (advice.empty()) advice = trimmed(advice_on_names(compilation, diagnostics));
  if (errors.size() > 1) advice += " Mend the first error first: the others may only follow from it.";
  errors.resize(std::min(errors.size(), most_errors));
  return {Kind::compile_error, "the code does not compile", std::move(errors), trimmed(advice)};
}

/// The oldest card for which code compiles that has just failed, or null. The newest is tried first, so that
/// an ordinary error costs only one more run of nvcc.
const Card* newer_card_that_compiles(Compilation compilation) {
  const std::string failed = compilation.architecture;
  const Card* oldest = nullptr;
  for (size_t index = cards.size(); index-- > 0;) {
    compilation.architecture = architecture_of(*cards[index]);
    if (compilation.architecture <= failed || !run_nvcc(compilation).succeeded()) break;
    oldest = cards[index];
  }
  return oldest;
}

/// For code that has just failed to compile for this machine's GPU: the finding, if it does compile for a
/// card that has instructions which the GPU lacks.
std::optional<Finding> beyond_gpu(Compilation compilation, const Note& error) {
  for (const Card* card : cards) {
    if (can_stand_in_for(gpu().capability, *card)) continue;
    compilation.architecture = architecture_of(*card);
    if (!run_nvcc(compilation).succeeded()) continue;
    return Finding{Kind::unsupported, fmt::format("it uses what the card `{}` has and sm_{} lacks (nvcc: {})",
                                                  card->name, gpu().architecture, on_one_line(error.text))};
  }
  return std::nullopt;
}

/// Tells a fault in the code from a limit of the simulator's or the GPU's, and both from a failure of nvcc
/// itself.
Finding explain_failure(const Compilation& compilation, const Outcome& outcome,
                        const Diagnostics& diagnostics) {
  const std::vector<Note>& errors = diagnostics.errors;
  if (outcome.timed_out)
    return {.kind = Kind::timeout,
            .title = fmt::format("nvcc was still compiling after {} seconds", patience)};
  if (has_used_up_allowance(outcome)) {
    return {.kind = Kind::compile_error,
            .title = fmt::format("the compiler needs more than {} MB of memory", allowed_megabytes()),
            .advice = fmt::format("Look for an #include of something that has no end, or a macro or template "
                                  "that expands to far too much. If the code is only large, {} allows more "
                                  "megabytes.",
                                  memory_limit_variable)};
  }
  if (errors.empty())
    throw Error(
        fmt::format("nvcc failed without finding an error in the code:\n{}", cut_short(outcome.output)));

  if (compilation.target.gpu_architecture == 0) {
    if (std::optional<Finding> finding = use_of_cuda_library(errors)) return *finding;
    if (std::optional<Finding> finding = launch_from_device(errors); finding && !compilation.is_program)
      return *finding;
    // ptxas lets sm_90a alone have more than 48 KiB of static shared memory. The cure is dynamic shared
    // memory.
    const bool is_too_large = contains(errors.front().text, "too much shared data");
    if (const Card* card = is_too_large ? nullptr : newer_card_that_compiles(compilation))
      return needs_newer_card(errors.front(), compilation.architecture, *card, compilation.is_program);
  } else if (!compilation.is_program) {
    if (std::optional<Finding> finding = beyond_gpu(compilation, errors.front())) return *finding;
  }
  return compile_error(compilation, diagnostics);
}

Build compile(const Compilation& compilation) {
  const Outcome outcome = run_nvcc(compilation);
  if (compilation.stop.stop_requested()) return {};

  const Diagnostics diagnostics = read_diagnostics(outcome.output, compilation.sources);
  Build build{.product = compilation.product, .warnings = diagnostics.warnings};
  if (!compilation.target.debug) build.serialized_wgmma = diagnostics.serialized;  // With -G it always is.
  if (build.serialized_wgmma) build.warnings.push_back(*build.serialized_wgmma);
  if (!outcome.succeeded()) build.failure = explain_failure(compilation, outcome, diagnostics);
  return build;
}

/// Whether the message comes of a clash with the lesson's declaration of solve(), or of its absence.
bool is_about_solve(const std::string& message) {
  for (const char* sign :
       {"symbol `solve' not defined", "\"solve\" has \"C\" linkage", "(\"solve\") redeclared", "'void solve(",
        "linkage specification is incompatible with previous \"solve\""}) {
    if (contains(message, sign)) return true;
  }
  return false;
}

/// Whether the error is that solve() differs from its declaration only in what it returns.
bool is_about_solves_result(const Note& error) {
  if (!contains(error.text, "distinguished by return type alone") || error.where.line == 0) return false;
  const std::vector<std::string> lines = lines_of(read_file(error.where.file));
  return static_cast<size_t>(error.where.line) <= lines.size() &&
         contains(lines[error.where.line - 1], "solve");
}

/// Whether a program is made of nothing but what nvcc preprocesses, and so can be cached. A .cpp file goes
/// straight to the host's compiler, and a flag that is not known here may name a file to link.
bool is_all_cuda_source(const std::vector<fs::path>& sources, const std::vector<std::string>& flags) {
  static const std::regex known(
      R"(-[DIU].+|-O\d|-w|-g|-lm|--?(std=|rdc=|default-stream=|use_fast_math|extended-lambda|expt-).*)");
  for (size_t i = 0; i < flags.size(); ++i) {
    if (flags[i] == "-D" || flags[i] == "-I" || flags[i] == "-U" || flags[i] == "--default-stream") {
      ++i;
    } else if (!std::regex_match(flags[i].substr(0, 32), known)) {
      return false;
    }
  }
  return std::ranges::all_of(sources, [](const fs::path& source) { return source.extension() == ".cu"; });
}

/// With the lesson's declaration included first, a solve() that lacks extern "C" gets it all the same.
std::vector<std::string> flags_for_answer(const Submission& submission) {
  return {"-include", list_item(submission.lesson.header()), "-std=c++20", "-x", "cu", "-Xcompiler", "-fPIC"};
}

/// A real GPU of the same generation as the card gets the same architecture-specific instructions.
std::string architecture_for(const Card& card, int gpu_architecture) {
  return gpu_architecture == card.compute_capability ? architecture_of(card)
                                                     : std::to_string(gpu_architecture);
}

/// This machine's GPU gets all of its own instructions, whatever the lesson's card. One that is newer than
/// nvcc gets PTX to translate, which must not be architecture-specific.
std::string architecture_of_gpu(int architecture) {
  return gpu().capability == architecture ? architecture_for(newest_card, architecture)
                                          : std::to_string(architecture);
}

Compilation compilation_of(const ProgramWords& program, const fs::path& product) {
  return {.sources = program.sources,
          .flags = program.flags,
          .target = {.debug = program.debug},
          .architecture = program.architecture,
          .product = product,
          .may_be_cached = is_all_cuda_source(program.sources, program.flags),
          .is_program = true};
}

bool calls_cublas(const ProgramWords& program) {
  const auto names_cublas = [](const fs::path& source) { return contains(read_file(source), "cublas_v2.h"); };
  return program.calls_cublas || std::ranges::any_of(program.sources, names_cublas);
}

void link_with_simulator(const ProgramWords& program, Compilation& compilation) {
  std::vector<std::string>& words = compilation.flags;
  // `-cudart none` would skip the device link that separate compilation needs. So NVIDIA's runtime is named,
  // but after the simulator, which leaves it nothing to define; and then the linker drops it.
  words.insert(words.end(), {"-cudart", "shared", "-Xlinker", "--as-needed"});
  if (calls_cublas(program) && provide_cublas()) {
    words.emplace_back("-lwarpsim_cublas");
    compilation.may_be_cached = false;  // The cache does not know which functions that library has.
  }
  // The simulator finds its own libraries when it is loaded. conda-forge's linker would not.
  words.insert(words.end(), {"-L", simulator_folder(), "-lwarpsim", "-Xlinker", "--allow-shlib-undefined"});
}

}  // namespace

Build build_library(const Submission& submission, Target target, const fs::path& folder,
                    const std::stop_token& stop) {
  // A solve() with other parameters either clashes with the declaration or leaves it undefined, which the
  // linker sees.
  std::vector<std::string> flags = flags_for_answer(submission);
  flags.insert(flags.end(), {"-cudart", "none", "-shared", "-Xlinker", "--require-defined=solve"});
  // Whatever else is undefined would show when the library is loaded, but only the linker knows its line.
  if (target.gpu_architecture == 0)
    flags.insert(flags.end(), {"-L", simulator_folder(), "-lwarpsim", "-Xlinker", "--no-undefined"});
  const fs::path header_list = folder / "solve.d";
  if (target.lists_headers) flags.insert(flags.end(), {"-MD", "-MF", header_list});

  const std::string architecture = target.gpu_architecture == 0
                                       ? architecture_of(submission.lesson.card())
                                       : architecture_of_gpu(target.gpu_architecture);
  Build build = compile({{submission.file},
                         flags,
                         target,
                         architecture,
                         folder / "solve.so",
                         stop,
                         /*may_be_cached=*/!target.lists_headers});
  if (target.lists_headers) build.header_list = header_list;
  if (build.failure && !build.failure->notes.empty()) {
    const Note error = build.failure->notes.front();
    if (is_about_solve(error.text) || is_about_solves_result(error)) {
      const int line = error.where.file == submission.file ? error.where.line : 0;
      build.failure = wrong_solve(submission.lesson, submission.file, line);
    }
  }
  return build;
}

Build build_device_code(const Submission& submission, const fs::path& folder, const std::stop_token& stop) {
  std::vector<std::string> flags = flags_for_answer(submission);
  flags.emplace_back("-fatbin");
  Build build = compile({{submission.file},
                         flags,
                         {},
                         architecture_of(submission.lesson.card()),
                         folder / "solve.fatbin",
                         stop});
  build.device_code.swap(build.product);
  return build;
}

Build list_headers(const Submission& submission, const fs::path& folder) {
  std::vector<std::string> flags = flags_for_answer(submission);
  flags.emplace_back("-M");
  Build build = compile({.sources = {submission.file},
                         .flags = flags,
                         .architecture = architecture_of(submission.lesson.card()),
                         .product = folder / "solve.d",
                         .may_be_cached = false});
  build.header_list.swap(build.product);
  return build;
}

std::string resource_usage(const Submission& submission, int architecture) {
  const ScratchFolder folder;
  std::vector<std::string> flags = flags_for_answer(submission);
  flags.insert(flags.end(), {"-fatbin", "-w", "-Xptxas", "-v"});
  return run_nvcc({{submission.file},
                   flags,
                   {},
                   architecture_for(submission.lesson.card(), architecture),
                   folder.path() / "solve.fatbin"})
      .output;
}

std::string resource_usage(const ProgramWords& program, int architecture) {
  const ScratchFolder folder;
  Compilation compilation{.flags = program.flags,
                          .architecture = architecture_for(*program.card, architecture),
                          .product = folder.path() / "program.fatbin"};
  const auto has = [&](const char* flag) { return std::ranges::count(program.flags, flag) > 0; };
  const bool is_all_cuda = has("-x") || has("-x=cu");
  for (const fs::path& source : program.sources) {
    if (is_all_cuda || source.extension() == ".cu") compilation.sources.push_back(source);
  }
  const bool is_linked = compilation.sources.size() > 1 || has("-rdc=true") || has("-rdc") ||
                         has("--relocatable-device-code=true") || has("--relocatable-device-code");
  compilation.may_be_cached = !is_linked && is_all_cuda_source(compilation.sources, program.flags);
  compilation.flags.insert(compilation.flags.end(), {"-fatbin", "-w", "-Xptxas", "-v"});
  if (is_linked) compilation.flags.insert(compilation.flags.end(), {"-dlink", "--resource-usage"});
  return run_nvcc(compilation).output;
}

Build build_program(const ProgramWords& program, const fs::path& folder) {
  Compilation compilation = compilation_of(program, folder / "program");
  // AddressSanitizer's library must be the first that a program loads, although the program calls none of it.
  if (config::sanitized)
    compilation.flags.insert(compilation.flags.end(), {"-Xlinker", "--no-as-needed,-lasan"});
  link_with_simulator(program, compilation);
  return compile(compilation);
}

Build build_shared_library(const ProgramWords& program, int gpu_architecture, const fs::path& folder) {
  Compilation compilation = compilation_of(program, folder / "library.so");
  std::vector<std::string>& words = compilation.flags;
  // Without -Bsymbolic, a function that shares its name with one of the C library's would lose to that.
  words.insert(words.end(), {"-shared", "-Xcompiler", "-fPIC", "-Xlinker", "-Bsymbolic"});
  if (gpu_architecture == 0) {
    link_with_simulator(program, compilation);
    words.insert(words.end(), {"-Xlinker", "--no-undefined"});
    return compile(compilation);
  }
  compilation.target.gpu_architecture = gpu_architecture;
  compilation.architecture = architecture_of_gpu(gpu_architecture);
  words.insert(words.end(), {"-cudart", "shared", "-L", simulator_folder()});
  if (calls_cublas(program)) words.emplace_back("-lcublas");
  return compile(compilation);
}

}  // namespace warpschool
