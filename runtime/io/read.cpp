#include <fmt/format.h>

#include <lazysparse/errors.hpp>
#include <lazysparse/matrix_market.hpp>
#include <new>

#include "compiler/elements.hpp"
#include "runtime/backend/quiet_arithmetic.hpp"
#include "runtime/io/make_term.hpp"
#include "runtime/io/parse_file.hpp"

namespace lazysparse::detail::untyped {

Term read_matrix_market(const std::filesystem::path& path, Rank rank, Element element,
                        const InputOptions& options) {
  const QuietArithmetic quiet;  // from_chars follows the rounding mode
  const bool complex = is_complex_element(element);
  const auto check = [&](const io::Header& header) { io::check_request(header, rank, complex); };
  try {
    return is_single(element)
               ? io::make_term(io::parse_file<float>(path, {}, check), rank, complex, options)
               : io::make_term(io::parse_file<double>(path, {}, check), rank, complex, options);
  } catch (const std::bad_alloc&) {
    throw OutOfMemory(fmt::format("reading '{}': the host is out of memory.", path.string()));
  }
}

}  // namespace lazysparse::detail::untyped
