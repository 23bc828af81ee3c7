/// @file
/// Walks the stack with the compiler's unwinder, and asks binutils' addr2line for the lines.
#include "sim/host/host_stack.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <link.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

#include <array>
#include <filesystem>
#include <sstream>

namespace warpschool::sim {
namespace {

using Stack = std::vector<void*>;

constexpr size_t deepest_frame = 64;

/// Adds an address inside the instruction that a frame is at.
_Unwind_Reason_Code add_frame(_Unwind_Context* frame, void* stack_so_far) {
  Stack& stack = *static_cast<Stack*>(stack_so_far);
  int is_interrupted = 0;
  const uintptr_t next = _Unwind_GetIPInfo(frame, &is_interrupted);
  // A return address lies after its call, perhaps on the next line. A signal leaves the instruction's own.
  stack.push_back(reinterpret_cast<void*>(is_interrupted != 0 ? next : next - 1));
  return stack.size() < deepest_frame ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/// What a program prints; nothing if it cannot be started.
std::string output_of(std::vector<std::string> words) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  std::array<int, 2> channel{};
  if (pipe2(channel.data(), O_CLOEXEC) != 0) return "";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, channel[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const bool started = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(channel[1]);

  std::string output;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0; (count = read(channel[0], buffer.data(), buffer.size())) > 0;)
    output.append(buffer.data(), count);
  close(channel[0]);
  if (started) waitpid(child, nullptr, 0);
  return output;
}

const link_map* module_of(const void* address) {
  Dl_info info;
  void* module = nullptr;
  return dladdr1(address, &info, &module, RTLD_DL_LINKMAP) != 0 ? static_cast<link_map*>(module) : nullptr;
}

bool may_hold_users_code(const link_map* module) {
  if (module == nullptr || module == module_of(reinterpret_cast<void*>(&host_line))) return false;
  const std::string file = std::filesystem::path(module->l_name).filename();
  return !file.starts_with("libc.so") && !file.starts_with("libstdc++.so") &&
         !file.starts_with("libgcc_s.so") && !file.starts_with("libasan.so") &&
         !file.starts_with("libtsan.so") && !file.starts_with("libwarpsim_");
}

/// The first of the user's lines among those of some frames in one module, inlined calls included.
Lines::Line users_line_in(const link_map& module, const Stack& frames) {
  const std::string file = *module.l_name != '\0' ? module.l_name : fmt::format("/proc/{}/exe", getpid());
  const char* tool = access(WARPSIM_ADDR2LINE, X_OK) == 0 ? WARPSIM_ADDR2LINE : "addr2line";
  std::vector<std::string> command{tool, "--inlines", "--exe", file};
  for (void* frame : frames)
    command.push_back(fmt::format("{:#x}", reinterpret_cast<uintptr_t>(frame) - module.l_addr));

  std::istringstream answers(output_of(command));
  for (std::string answer; std::getline(answers, answer);) {
    const size_t colon = answer.rfind(':');
    Lines::Line line{answer.substr(0, colon), std::atoi(answer.c_str() + colon + 1)};
    if (line.second != 0 && is_users_file(line.first)) return line;
  }
  return {};
}

Lines::Line users_line(const Stack& stack) {
  for (auto first = stack.begin(), last = first; first != stack.end(); first = last) {
    const link_map* module = module_of(*first);
    while (last != stack.end() && module_of(*last) == module) ++last;
    if (!may_hold_users_code(module)) continue;
    if (Lines::Line line = users_line_in(*module, {first, last}); line.second != 0) return line;
  }
  return {};
}

}  // namespace

LineId host_line(Lines& lines) {
  static auto& known = *new std::map<Stack, LineId>;  // Runtime calls may come from destructors at exit.
  Stack stack;
  stack.reserve(deepest_frame);
  _Unwind_Backtrace(add_frame, &stack);
  const auto [entry, is_new] = known.try_emplace(stack);
  if (is_new) entry->second = lines.defer([stack] { return users_line(stack); });
  return entry->second;
}

bool is_on_own_stack(const void* address) {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return false;
  void* lowest = nullptr;
  size_t bytes = 0;
  pthread_attr_getstack(&attributes, &lowest, &bytes);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(lowest) < bytes;
}

}  // namespace warpschool::sim
