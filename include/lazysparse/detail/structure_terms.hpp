// The untyped forms of <lazysparse/structure.hpp> and <lazysparse/random.hpp>.
#pragma once

#include <lazysparse/detail/term.hpp>

namespace lazysparse {

/// The indices begin, begin + step, ... below end.
struct Range {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::int64_t step = 1;
};

namespace detail::untyped {

LAZYSPARSE_API Term diag(const Term& vector);
LAZYSPARSE_API Term diagonal(const Term& matrix, std::int64_t offset = 0);
LAZYSPARSE_API Term tril(const Term& matrix, std::int64_t offset = 0);
LAZYSPARSE_API Term triu(const Term& matrix, std::int64_t offset = 0);
LAZYSPARSE_API Term kron(const Term& left, const Term& right);
LAZYSPARSE_API Term hstack(const Terms& parts);
LAZYSPARSE_API Term vstack(const Terms& parts);
LAZYSPARSE_API Term block(const std::vector<Terms>& rows);
LAZYSPARSE_API Term slice(const Term& operand, Range rows, Range cols);
LAZYSPARSE_API Term gather(const Term& vector, const Term& indices);
LAZYSPARSE_API Term scatter_add(const Term& target, const Term& indices, const Term& values);
LAZYSPARSE_API Term permute(const Term& vector, const Term& order);
LAZYSPARSE_API Term permute(const Term& matrix, const Term& row_order, const Term& col_order);
LAZYSPARSE_API Term col(const Term& matrix, const Term& index);
LAZYSPARSE_API Term with_col(const Term& matrix, const Term& index, const Term& column);
LAZYSPARSE_API Term sparse(const Term& matrix);
LAZYSPARSE_API Term dense(const Term& matrix);
LAZYSPARSE_API Term values(const Term& matrix);
LAZYSPARSE_API Term with_values(const Term& matrix, const Term& values);
LAZYSPARSE_API Term assemble(const Term& matrix, const Term& values);
LAZYSPARSE_API Term masked(const Term& matrix, const Term& mask);
LAZYSPARSE_API Term inverse_blocks(const Term& matrix, std::int64_t block_size);
LAZYSPARSE_API Term random(Function distribution, Element element, std::int64_t size,
                           const Term& seed, const Term& counter);

}  // namespace detail::untyped
}  // namespace lazysparse
