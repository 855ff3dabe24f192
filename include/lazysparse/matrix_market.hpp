// Matrix Market files. A file that cannot be read is an InputError with its line and the cause.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <lazysparse/values.hpp>

namespace lazysparse {

namespace detail {

namespace untyped {
LAZYSPARSE_API Term read_matrix_market(const std::filesystem::path& path, Rank rank,
                                       Element element, const InputOptions& options);
LAZYSPARSE_API void write_matrix_market(const std::filesystem::path& path, const Term& term);
LAZYSPARSE_API void write_matrix_market(std::ostream& out, const Term& term);
}  // namespace untyped

template <Rank R, class T>
ValueOf<R, T> read_value(const std::filesystem::path& path, const InputOptions& options) {
  static_assert(is_field<T>, "lazysparse: files are read as real or complex elements");
  return ValueOf<R, T>(untyped::read_matrix_market(path, R, element_of<T>(), options));
}

}  // namespace detail

/// Of an array file, every entry is stored, zeros included.
template <class T>
Sparse<T> read_sparse(const std::filesystem::path& path, const InputOptions& options = {}) {
  return detail::read_value<detail::Rank::sparse, T>(path, options);
}

/// From an array or coordinate file with one column or one row.
template <class T>
Vector<T> read_vector(const std::filesystem::path& path, const InputOptions& options = {}) {
  return detail::read_value<detail::Rank::vector, T>(path, options);
}

/// From an array or coordinate file.
template <class T>
Dense<T> read_dense(const std::filesystem::path& path, const InputOptions& options = {}) {
  return detail::read_value<detail::Rank::dense, T>(path, options);
}

/// Runs the expression and writes it with digits that read back bit for bit: a sparse matrix as a
/// coordinate file, anything else as an array. An existing file is replaced only when complete.
template <detail::Expression E>
void write_matrix_market(const std::filesystem::path& path, const E& expression) {
  detail::untyped::write_matrix_market(path, term_of(expression));
}

/// The same, to a stream, whatever its locale and format flags.
template <detail::Expression E>
void write_matrix_market(std::ostream& out, const E& expression) {
  detail::untyped::write_matrix_market(out, term_of(expression));
}

}  // namespace lazysparse
