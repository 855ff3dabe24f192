// Which routine makes a pattern: cuSPARSE's, or ours where that is much faster, or where cuSPARSE
// cannot or can be wrong.
#pragma once

#include <memory>

#include "runtime/backend/pattern_product.hpp"
#include "runtime/cuda/patterns/coordinates.hpp"
#include "runtime/cuda/vendor/cusparse_library.hpp"

namespace lazysparse::detail::cuda {

[[nodiscard]] MappedPattern compress_coordinates(Cusparse& cusparse, const Coordinates& entries);
[[nodiscard]] MappedPattern transpose_pattern(Cusparse& cusparse, const Pattern& pattern);
[[nodiscard]] std::shared_ptr<Pattern> unite_patterns(Cusparse& cusparse, const Pattern& left,
                                                      const Pattern& right);
[[nodiscard]] std::shared_ptr<Pattern> multiply_patterns(Cusparse& cusparse,
                                                         const PatternProduct& product);

}  // namespace lazysparse::detail::cuda
