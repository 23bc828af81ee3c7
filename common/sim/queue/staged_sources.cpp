/// @file
/// Compares a copy's source with its staged bytes.
#include "sim/queue/staged_sources.hpp"

#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cstring>
#include <utility>

namespace warpschool::sim {
namespace {

/// Whether the source differs from what was staged; nothing if it cannot be read.
std::optional<bool> has_changed(const Copy& copy) {
  std::vector<uint8_t> now(copy.extent.width);
  for (size_t row = 0; row < copy.extent.rows; ++row) {
    // The program may rightly have freed the source. A system call then fails where a load would crash.
    const iovec to{now.data(), now.size()};
    const iovec from{reinterpret_cast<void*>(copy.from.address(row)), now.size()};
    if (std::cmp_not_equal(syscall(SYS_process_vm_readv, getpid(), &to, 1, &from, 1, 0), now.size()))
      return std::nullopt;
    if (std::memcmp(now.data(), copy.staged.get() + row * copy.from.pitch, now.size()) != 0) return true;
  }
  return false;
}

}  // namespace

void StagedSources::add_if_unchanged(const Work& work, const Operation& operation) {
  const auto* copy = std::get_if<Copy>(&operation);
  if (copy != nullptr && copy->staged && has_changed(*copy) == false) copies_.emplace_back(&work, copy);
}

const Work* StagedSources::first_changed() const {
  for (const auto& [work, copy] : copies_) {
    if (has_changed(*copy) == true) return work;
  }
  return nullptr;
}

}  // namespace warpschool::sim
