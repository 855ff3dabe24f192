// Giving names to the caller's arrays and numbers.
#include <fmt/format.h>

#include <lazysparse/errors.hpp>
#include <span>

#include "runtime/c/handles.hpp"
#include "runtime/views/view.hpp"

namespace lazysparse::detail::c {
namespace {

constexpr lazysparse_flags memory_flags = LAZYSPARSE_WRITABLE | LAZYSPARSE_ON_DEVICE;

ViewOptions view_options(lazysparse_flags flags) {
  return {.base = has(flags, LAZYSPARSE_ONE_BASED) ? 1 : 0,
          .memory = has(flags, LAZYSPARSE_ON_DEVICE) ? Memory::device : Memory::host};
}

untyped::Borrowed borrowed(const void* values, std::int64_t size, lazysparse_flags flags) {
  check_array(values, size, "values");
  return {{values, size}, has(flags, LAZYSPARSE_WRITABLE)};
}

IndexArgument index_array(const void* data, std::int64_t size, lazysparse_flags flags,
                          std::string_view argument) {
  check_array(data, size, argument);
  if (has(flags, LAZYSPARSE_INDEX_64))
    return std::span(static_cast<const std::int64_t*>(data), size);
  return std::span(static_cast<const std::int32_t*>(data), size);
}

void bind_array(State& state, std::string_view name, lazysparse_flags flags,
                std::shared_ptr<View> view) {
  state.bindings.bind(name, Array{std::move(view), has(flags, LAZYSPARSE_WRITABLE)});
}

lazysparse_status set_number(const char* function, lazysparse_context* context, const char* name,
                             const text::Literal& number) {
  return enter(function, context, [&](State& state) {
    check_name(name);
    state.bindings.bind(name, number);
  });
}

/// The values from the first of a dense matrix to its last.
std::int64_t extent_of(std::int64_t rows, std::int64_t cols, std::int64_t leading_dimension,
                       bool by_rows) {
  const std::int64_t lines = by_rows ? rows : cols;
  const std::int64_t length = by_rows ? cols : rows;
  if (leading_dimension < length) {
    throw InputError(fmt::format("`leading_dimension` is {}, but a {} has {} values.",
                                 leading_dimension, by_rows ? "row" : "column", length));
  }
  if (lines == 0 || length == 0) return 0;
  if (leading_dimension > largest_count / lines) {
    throw InputError(fmt::format("{} {}, {} values apart, are more than memory can hold.", lines,
                                 by_rows ? "rows" : "columns", leading_dimension));
  }
  return (lines - 1) * leading_dimension + length;
}

}  // namespace
}  // namespace lazysparse::detail::c

using namespace lazysparse;
using namespace lazysparse::detail;
using namespace lazysparse::detail::c;

lazysparse_status lazysparse_bind_vector(lazysparse_context* context, const char* name,
                                         lazysparse_type type, std::int64_t size,
                                         const void* values, lazysparse_flags flags) {
  return enter(__func__, context, [&](State& state) {
    check_name(name);
    check_flags(flags, memory_flags);
    check_size(size, "size");
    bind_array(state, name, flags,
               untyped::view_vector(name, element_for(type), borrowed(values, size, flags),
                                    view_options(flags)));
  });
}

lazysparse_status lazysparse_bind_dense(lazysparse_context* context, const char* name,
                                        lazysparse_type type, std::int64_t rows, std::int64_t cols,
                                        const void* values, std::int64_t leading_dimension,
                                        lazysparse_flags flags) {
  return enter(__func__, context, [&](State& state) {
    check_name(name);
    check_flags(flags, memory_flags | LAZYSPARSE_BY_ROWS);
    check_size(rows, "rows");
    check_size(cols, "cols");
    const bool by_rows = has(flags, LAZYSPARSE_BY_ROWS);
    const std::int64_t extent = extent_of(rows, cols, leading_dimension, by_rows);
    ViewOptions options = view_options(flags);
    options.leading_dimension = leading_dimension;
    bind_array(state, name, flags,
               untyped::view_dense(name, element_for(type), rows, cols,
                                   borrowed(values, extent, flags), by_rows, options));
  });
}

lazysparse_status lazysparse_bind_sparse(lazysparse_context* context, const char* name,
                                         lazysparse_type type, std::int64_t rows, std::int64_t cols,
                                         std::int64_t nnz, const void* offsets, const void* indices,
                                         const void* values, lazysparse_flags flags) {
  return enter(__func__, context, [&](State& state) {
    check_name(name);
    check_flags(flags, memory_flags | LAZYSPARSE_CSC | LAZYSPARSE_ONE_BASED | LAZYSPARSE_INDEX_64);
    check_size(rows, "rows");
    check_size(cols, "cols");
    check_size(nnz, "nnz");
    const bool csc = has(flags, LAZYSPARSE_CSC);
    const auto format = csc ? untyped::SparseFormat::csc : untyped::SparseFormat::csr;
    bind_array(state, name, flags,
               untyped::view_sparse(name, format, element_for(type), rows, cols,
                                    index_array(offsets, (csc ? cols : rows) + 1, flags, "offsets"),
                                    index_array(indices, nnz, flags, "indices"),
                                    borrowed(values, nnz, flags), view_options(flags)));
  });
}

lazysparse_status lazysparse_bind_indices(lazysparse_context* context, const char* name,
                                          std::int64_t size, const void* indices,
                                          lazysparse_flags flags) {
  return enter(__func__, context, [&](State& state) {
    check_name(name);
    check_flags(flags, LAZYSPARSE_ONE_BASED | LAZYSPARSE_INDEX_64);
    check_size(size, "size");
    state.bindings.bind(name, untyped::make_indices(index_array(indices, size, flags, "indices"),
                                                    {.base = view_options(flags).base}));
  });
}

lazysparse_status lazysparse_changed(lazysparse_context* context, const char* name) {
  return enter(__func__, context, [&](State& state) {
    check_pointer(name, "name");
    untyped::mark_changed(*state.bindings.array(name).view);
  });
}

lazysparse_status lazysparse_set_integer(lazysparse_context* context, const char* name,
                                         std::int64_t value) {
  return set_number(__func__, context, name, text::whole_literal(value));
}

lazysparse_status lazysparse_set_real(lazysparse_context* context, const char* name, double value) {
  return set_number(__func__, context, name, {.value = value});
}

lazysparse_status lazysparse_set_complex(lazysparse_context* context, const char* name, double real,
                                         double imag) {
  return set_number(__func__, context, name, {.value = {real, imag}, .complex = true});
}
