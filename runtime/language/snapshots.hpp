// Captures are snapshots, but a function is traced again for each new shape, and by then a variable
// that it captured by reference may have changed.
#pragma once

#include <functional>

#include "runtime/language/flatten.hpp"

namespace lazysparse::detail {

using UserFunction = std::function<Terms(const Terms&)>;

struct TraceResult {
  Terms placeholders;
  Terms outputs;
  bool depends_on_patterns = false;
  bool has_counted = false;

  /// For each leaf: which argument it is, or else their number.
  [[nodiscard]] std::vector<std::size_t> positions_of(const Flattened& flat) const;
};

[[nodiscard]] TraceResult trace_function(const UserFunction& function, const Terms& examples);

/// Puts the captures of the first trace back into the leaves of a later one. To learn which have
/// changed, it traces for the first shapes once more. Throws InputError where it cannot be sure.
void restore_snapshots(Flattened& later, bool has_counted, const TraceResult& first,
                       const UserFunction& function);

}  // namespace lazysparse::detail
