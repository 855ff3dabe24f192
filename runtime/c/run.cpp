// Running a formula into the caller's memory.
#include <fmt/format.h>

#include <algorithm>
#include <lazysparse/errors.hpp>
#include <limits>

#include "compiler/elements.hpp"
#include "runtime/c/handles.hpp"
#include "runtime/text/call.hpp"
#include "runtime/text/value_types.hpp"
#include "runtime/views/view.hpp"
#include "runtime/views/watched_memory.hpp"

namespace lazysparse::detail::c {
namespace {

using untyped::Term;

void check_target(const Term& result, const Term& target, std::string_view name) {
  if (result.rank() != target.rank() || result.rows() != target.rows() ||
      result.cols() != target.cols()) {
    throw ShapeError(fmt::format("the result is {}, but {} is {}.", text::describe(result), name,
                                 text::describe(target)));
  }
  if (result.element() != target.element()) {
    throw InputError(
        fmt::format("the result holds {0}, but {1} holds {2}. Convert with cast<{2}>(...).",
                    name_of(result.element()), name, name_of(target.element())));
  }
}

void check_narrow_indices(std::int64_t largest) {
  if (largest <= std::numeric_limits<std::int32_t>::max()) return;
  throw InputError(
      fmt::format("the result needs indices up to {}. Pass LAZYSPARSE_INDEX_64.", largest));
}

void write_indices(const std::vector<std::int64_t>& indices, void* destination,
                   lazysparse_flags flags) {
  const int base = has(flags, LAZYSPARSE_ONE_BASED) ? 1 : 0;
  const auto write = [&]<class Index>(Index* out) {
    std::ranges::transform(indices, out, [&](auto k) { return static_cast<Index>(k + base); });
  };
  if (has(flags, LAZYSPARSE_INDEX_64)) return write(static_cast<std::int64_t*>(destination));
  write(static_cast<std::int32_t*>(destination));
}

}  // namespace
}  // namespace lazysparse::detail::c

using namespace lazysparse;
using namespace lazysparse::detail;
using namespace lazysparse::detail::c;

lazysparse_status lazysparse_run(lazysparse_formula* formula, const char* target) {
  return enter(__func__, formula, [&](const State& state) {
    check_pointer(target, "target");
    const auto& [view, is_writable] = state.bindings.array(target);
    if (!is_writable)
      throw InputError(fmt::format("{} was bound without LAZYSPARSE_WRITABLE.", target));
    const Term current = untyped::reading(*view);
    const Term written = state.bindings.build(formula->parsed);
    const Term result = current.rank() == Rank::vector ? text::column_as_vector(written) : written;
    check_target(result, current, target);
    untyped::write_to(target, *view, result);
    if (!state.is_on_callers_stream) state.context.synchronize();
  });
}

lazysparse_status lazysparse_run_and_keep(lazysparse_formula* formula, const char* name) {
  return enter(__func__, formula, [&](State& state) {
    check_name(name);
    const Term result = untyped::with_result(state.bindings.build(formula->parsed));
    // The caller may then write the arrays that it read.
    if (!state.is_on_callers_stream) state.context.synchronize();
    state.bindings.bind(name, result);
  });
}

lazysparse_status lazysparse_run_scalar(lazysparse_formula* formula, double* real, double* imag) {
  return enter(__func__, formula, [&](const State& state) {
    check_pointer(real, "real");
    const Term result = state.bindings.build(formula->parsed);
    if (result.rank() != Rank::scalar) {
      throw ShapeError(fmt::format("the result is {}, not a scalar.", text::describe(result)));
    }
    if (imag == nullptr && is_complex_element(result.element())) {
      throw InputError("the result is complex, but there is no place for its imaginary part.");
    }
    std::complex<double> value;
    untyped::read_values(untyped::cast(result, Element::c128), &value);
    *real = value.real();
    if (imag != nullptr) *imag = value.imag();
  });
}

lazysparse_status lazysparse_run_sparse(lazysparse_formula* formula, lazysparse_type type,
                                        std::int64_t rows, std::int64_t cols, std::int64_t capacity,
                                        void* offsets, void* indices, void* values,
                                        lazysparse_flags flags) {
  return enter(__func__, formula, [&](State& state) {
    check_flags(flags, LAZYSPARSE_CSC | LAZYSPARSE_ONE_BASED | LAZYSPARSE_INDEX_64);
    check_size(rows, "rows");
    check_size(cols, "cols");
    check_size(capacity, "capacity");
    check_pointer(offsets, "offsets");
    check_array(indices, capacity, "indices");
    check_array(values, capacity, "values");
    const Term written = state.bindings.build(formula->parsed);
    check_target(written, untyped::zeros(Rank::sparse, element_for(type), rows, cols),
                 "the target");

    const bool by_columns = has(flags, LAZYSPARSE_CSC);
    const Term result = untyped::with_result(by_columns ? untyped::transpose(written) : written);
    std::vector<std::int64_t> result_offsets;
    std::vector<std::int64_t> result_indices;
    untyped::read_pattern(result, result_offsets, result_indices);
    const std::int64_t entries = std::ssize(result_indices);
    if (entries > capacity) {
      throw ShapeError(
          fmt::format("the result has {} entries, but there is room for {}.", entries, capacity));
    }
    if (!has(flags, LAZYSPARSE_INDEX_64))
      check_narrow_indices(std::max(entries + 1, result.cols()));
    // An empty result too replaces the matrix that starts there.
    const std::int64_t replaced = std::min(std::max<std::int64_t>(entries, 1), capacity);
    const std::span target(static_cast<const std::byte*>(values),
                           static_cast<std::size_t>(replaced * size_of(result.element())));
    state.bindings.drop_overwritten(target, by_columns ? untyped::transpose(result) : result,
                                    by_columns);
    if (entries > 0) untyped::read_values(result, values);
    report_written(target);
    write_indices(result_offsets, offsets, flags);
    write_indices(result_indices, indices, flags);
  });
}
