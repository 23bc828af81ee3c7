/// @file
/// What all checkers share: how they are made, and how they name threads, memory and lines.
#pragma once

#include <fmt/format.h>

#include <memory>

#include "report/numbers.hpp"
#include "sim/checkers/diagnostics.hpp"

namespace warpschool::sim {

using report::counted;
using report::Kind;

/// An observer that turns some events into findings.
class Checker : public Observer {
 public:
  /// Its findings will go to this diagnostics.
  explicit Checker(Diagnostics& its_diagnostics) : diagnostics(its_diagnostics) {}

  /// Whether it should listen at all in this process.
  [[nodiscard]] virtual bool is_wanted() const { return true; }

  /// Those that listen if it does: itself, and any parts of it that hear the events for themselves.
  [[nodiscard]] virtual std::vector<Observer*> listeners() { return {this}; }

 protected:
  /// A remark on a line. Inside a library's own kernel no line is the user's, so it takes the launch's.
  [[nodiscard]] report::Note note(LineId line, std::string text) const;

  /// A remark on the access that an actor is making, with the variables in its index.
  [[nodiscard]] report::Note note(const Actor& actor, std::string text) const;

  /// A sentence to end the advice with, after a space, if the running kernel's build has no variables; or "".
  [[nodiscard]] std::string advice_on_variables() const;

  /// "thread 5 of block 2", for a thread of the running kernel; or the runtime call; or "the host".
  [[nodiscard]] std::string who(const Actor& actor) const;

  /// "shared `sums`", "`output`" or "the buffer `partial` from line 12 of sum.cu".
  [[nodiscard]] std::string name_of(const Label& memory) const;

  /// "shared `sums[64]`", or "element 64 of a buffer", for an access of this width.
  [[nodiscard]] std::string element_of(const Label& memory, int64_t offset, size_t width) const;

  /// The same for an mbarrier. Dynamic shared memory is no array of those, so there it names a byte.
  [[nodiscard]] std::string place_of_mbarrier(const Label& memory, uint64_t offset) const;

  Diagnostics& diagnostics;  ///< Where findings go.
};

/// "thread 5 of block 2", or "thread (5, 1) of block (0, 3)" where there are more dimensions.
std::string thread_name(const Actor& actor, Dim3 grid, Dim3 block);

/// "block 2", or "block (0, 3)".
std::string block_name(uint64_t block, Dim3 grid);

/// "reads", "writes" or "atomically updates".
const char* verb_for(Action action);

/// The size in bytes of the elements in which to count an access of this width; 0 to count in bytes.
size_t element_size(const Label& memory, size_t width);

/// What to know if this is dynamic shared memory that the kernel declares under several names; or "".
std::string advice_on_aliases(const Label& memory);

/// What a program's user must do to see the variables in an index, after a space.
inline constexpr const char* how_to_see_variables = " Build with -G to see the variables in the index.";

/// Makes a checker.
using MakeChecker = std::unique_ptr<Checker> (*)(Diagnostics&);

/// The makers of all checkers.
std::vector<MakeChecker>& checker_makers();

/// Makes each checker that is wanted, and adds the diagnostics and then them to the observers.
std::vector<std::unique_ptr<Checker>> attach_checkers(Diagnostics& diagnostics,
                                                      std::vector<Observer*>& observers);

/// Adds a checker to the list when the library is loaded. Each checker's file ends with one of these.
template <class SomeChecker>
struct RegisterChecker {
  RegisterChecker() {
    checker_makers().push_back([](Diagnostics& diagnostics) -> std::unique_ptr<Checker> {
      return std::make_unique<SomeChecker>(diagnostics);
    });
  }
};

}  // namespace warpschool::sim
