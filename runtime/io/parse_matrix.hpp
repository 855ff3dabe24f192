// Matrix Market text to host arrays. Of the rest of the library it needs only the error types.
#pragma once

#include <functional>
#include <iosfwd>
#include <optional>

#include "runtime/io/host_matrix.hpp"

namespace lazysparse::detail::io {

/// Called now and then with the entries read so far, and those that the size line promises.
using ReadObserver = std::function<void(std::int64_t read, std::int64_t promised)>;

/// Throws to refuse a file before its entries are read.
using HeaderCheck = std::function<void(const Header&)>;

/// Real is float or double. The text may be gzipped, and `source` names it in errors. Memory grows
/// with the text, never with what its header promises; knowing its size in `bytes` saves
/// reallocation.
template <class Real>
[[nodiscard]] HostMatrix<Real> parse_matrix(std::istream& text, const std::string& source,
                                            std::optional<std::int64_t> bytes = {},
                                            const ReadObserver& observer = {},
                                            const HeaderCheck& check = {});

}  // namespace lazysparse::detail::io
