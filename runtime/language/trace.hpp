// The calls of compile and iterate that are running a user's function on this thread.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "runtime/language/node.hpp"

namespace lazysparse::detail {

class Trace {
 public:
  Trace();
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;
  ~Trace();

  /// How many are running.
  [[nodiscard]] static int depth();

  /// A placeholder for a value like `example`: an argument, or with Op::loop_variable a state.
  [[nodiscard]] Term add_placeholder(const Operation& operation, const Term& example);

  /// What a placeholder of a running trace was made for. That trace then depends on patterns.
  [[nodiscard]] static Term example_of(const Node& placeholder);
  [[nodiscard]] bool depends_on_patterns() const { return depends_on_patterns_; }

  /// Tells the running traces that a function has learnt some matrix's number of entries.
  static void note_count();
  [[nodiscard]] bool has_counted() const { return has_counted_; }

 private:
  Trace* outer_;
  int depth_;
  std::vector<std::pair<Term, Term>> examples_;
  bool depends_on_patterns_ = false;
  bool has_counted_ = false;
};

[[nodiscard]] std::int64_t new_loop_number();

/// From now on the loop's variables are its own, and no longer make it depend on a trace.
void close_loop(Node& loop, int depth);

[[noreturn]] void throw_traced_value_escaped();

}  // namespace lazysparse::detail
