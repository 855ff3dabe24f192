// Messages are checked for the operation and the numbers, not for their wording.
#include "tests/conformance/checks.hpp"

namespace lazysparse::test {
namespace {

using S = Sparse<double>;
using D = Dense<double>;
using V = Vector<double>;

TEST_CASE("an index out of range is an InputError") {
  CHECK_ERROR(InputError, "from_coo 19 13", S::from_coo(13, 17, {0, 19}, {0, 1}, {1, 2}));
  CHECK_ERROR(InputError, "from_coo 17", S::from_coo(13, 17, {0, 1}, {0, 17}, {1, 2}));
  CHECK_ERROR(InputError, "from_coo -4", S::from_coo(13, 17, {0, -4}, {0, 1}, {1, 2}));
  CHECK_ERROR(InputError, "from_csr 23 17", S::from_csr(1, 17, {0, 2}, {0, 23}, {1, 2}));
  CHECK_ERROR(InputError, "from_csc 23 17", S::from_csc(17, 1, {0, 2}, {0, 23}, {1, 2}));
  CHECK_ERROR(InputError, "from_coo 0", S::from_coo(13, 17, {0}, {1}, {1}, {.base = 1}));
  // Cut to 32 bits, this index would be a valid 1.
  CHECK_ERROR(InputError, "4294967297", S::from_coo(13, 17, {0}, {4294967297}, {1}));
}

TEST_CASE("a size that overflows is told by the sizes that it came from") {
  const auto huge = identity<double>(Index{1} << 32);
  CHECK_ERROR(InputError, "kron overflow 4294967296", kron(huge, huge));
}

TEST_CASE("bad offsets are an InputError") {
  CHECK_ERROR(InputError, "from_csr 3 2",
              S::from_csr(3, 9, {0, 3, 2, 4}, {0, 1, 5, 6}, {1, 1, 1, 1}));
  CHECK_ERROR(InputError, "from_csc 3 2",
              S::from_csc(9, 3, {0, 3, 2, 4}, {0, 1, 5, 6}, {1, 1, 1, 1}));
  CHECK_ERROR(InputError, "from_csr 14 3", S::from_csr(13, 9, {0, 1, 2}, {0, 1}, {1, 1}));
  CHECK_ERROR(InputError, "from_csr 29 2", S::from_csr(1, 9, {0, 29}, {0, 1}, {1, 1}));
  CHECK_ERROR(InputError, "from_csr", S::from_csr(0, 9, {}, {}, {}));
  CHECK_ERROR(InputError, "from_csr base", S::from_csr(1, 9, {1, 3}, {1, 2}, {1, 1}));
}

TEST_CASE("arrays of the wrong length, negative sizes and a bad base are an InputError") {
  CHECK_ERROR(InputError, "from_coo 2 3", S::from_coo(9, 9, {0, 1}, {0, 1, 4}, {1, 1}));
  CHECK_ERROR(InputError, "from_coo 2 3", S::from_coo(9, 9, {0, 1}, {0, 1}, {1, 1, 1}));
  CHECK_ERROR(InputError, "from_rows 35 3", D::from_rows(5, 7, {1, 1, 1}));
  CHECK_ERROR(InputError, "from_columns 35 3", D::from_columns(5, 7, {1, 1, 1}));
  CHECK_ERROR(InputError, "base 7", S::from_coo(9, 9, {8}, {8}, {1}, {.base = 7}));
  CHECK_ERROR(InputError, "-13", S::from_coo(-13, 9, {}, {}, {}));
  CHECK_ERROR(InputError, "-13", S::zeros(9, -13));
  CHECK_ERROR(InputError, "-13", D::zeros(-13, 9));
  CHECK_ERROR(InputError, "-13", V::zeros(-13));
  CHECK_ERROR(InputError, "-13", identity<double>(-13));
  CHECK_ERROR(InputError, "-13", random_uniform<double>(-13, 1));
}

TEST_CASE("shapes that do not fit throw where the expression is written") {
  const S a = S::zeros(13, 17);
  const D d = D::zeros(19, 23);
  const V x = V::zeros(17);
  const V y = V::zeros(13);
  CHECK_ERROR(ShapeError, "13 17 transpose", a * y);
  CHECK_ERROR(ShapeError, "13 17", a * a);
  CHECK_ERROR(ShapeError, "17 19", a * d);
  CHECK_ERROR(ShapeError, "23 13", d * a);
  CHECK_ERROR(ShapeError, "13 17", a + transpose(a));
  CHECK_ERROR(ShapeError, "13 17 19 23", a - d);
  CHECK_ERROR(ShapeError, "13 17", x + y);
  CHECK_ERROR(ShapeError, "1 17", x + V{1});
  CHECK_ERROR(ShapeError, "13 17", hadamard(x, y));
  CHECK_ERROR(ShapeError, "13 17", where(x > 0, y, y));
  CHECK_ERROR(ShapeError, "dot 13 17", dot(x, y));
  CHECK_ERROR(ShapeError, "solve 13 17", solve(a, y));
  CHECK_ERROR(ShapeError, "solve 13 17", solve(transpose(a) * a, y));
  CHECK_ERROR(ShapeError, "solve 17 19", try_solve(transpose(a) * a, d));
  CHECK_ERROR(ShapeError, "hstack 13 17", hstack(a, transpose(a)));
  CHECK_ERROR(ShapeError, "vstack 13 17", vstack(a, transpose(a)));
  CHECK_ERROR(ShapeError, "block 13 17", block({{a, transpose(a)}, {a, a}}));
  CHECK_ERROR(ShapeError, "masked 13 17 19 23", masked(d, a));
  CHECK_ERROR(ShapeError, "with_col 17 19", with_col(d, 0, x));
  CHECK_ERROR(ShapeError, "with_values 13 17", with_values(identity<double>(13), x));
  CHECK_ERROR(ShapeError, "scatter_add 2 13", scatter_add(x, {0, 1}, y));
  CHECK_ERROR(ShapeError, "inverse_blocks 13 17", inverse_blocks(a, 1));
  CHECK_ERROR(ShapeError, "min_value", min_value(V()));
  CHECK_ERROR(ShapeError, "max_value", max_value(S::zeros(3, 0)));
}

TEST_CASE("indices and ranges that leave their operand are refused") {
  const V x = V::zeros(13);
  const D d = D::zeros(13, 17);
  CHECK_ERROR(InputError, "gather 19 13", gather(x, {0, 19}));
  CHECK_ERROR(InputError, "-4", gather(x, {0, -4}));
  CHECK_ERROR(InputError, "scatter_add 19 13", scatter_add(x, {19}, V{1}));
  CHECK_ERROR(InputError, "permut", permute(V::zeros(3), {0, 2, 2}));
  CHECK_ERROR(InputError, "col 17", col(d, 17));
  CHECK_ERROR(InputError, "col -4", with_col(d, -4, x));
  CHECK_ERROR(Error, "permute 2 13", permute(x, {1, 0}));
  CHECK_ERROR(Error, "slice 19 13", slice(x, {0, 19}));
  CHECK_ERROR(Error, "slice -4", slice(x, {-4, 5}));
  CHECK_ERROR(Error, "slice 19 17", slice(d, {0, 13}, {0, 19}));
  CHECK_ERROR(Error, "slice step", slice(x, {0, 5, 0}));
  CHECK_ERROR(Error, "inverse_blocks 0", inverse_blocks(identity<double>(4), 0));
}

TEST_CASE("bad options are an InputError") {
  const auto a = identity<double>(2);
  const V b{1, 2};
  CHECK_ERROR(InputError, "tolerance", eval(solve(a, b, {.tolerance = -1})));
  CHECK_ERROR(InputError, "tolerance", eval(solve(a, b, {.tolerance = not_a_number})));
  CHECK_ERROR(InputError, "-4", eval(solve(a, b, {.max_iterations = -4})));
  CHECK_ERROR(InputError, "-4", eval(repeat(-4, b, [](auto x) { return 2 * x; })));
}

TEST_CASE("a refused change leaves its target as it was") {
  S a = S::from_coo(2, 2, {0, 0, 0, 1}, {1, 1, 1, 0}, {1, 1, 1, 5});
  V x{1, 2};
  CHECK_ERROR(Error, "4 2", a.set_values({7, 7}));
  CHECK_ERROR(ShapeError, "4 2", a.set_values(x));
  CHECK_ERROR(ShapeError, "2 3", x += V::zeros(3));
  CHECK_ERROR(SolveError, "singular", x = solve(tril(a), x));
  CHECK_MATCHES(a, sparse_rows({{0, 3}, {5, 0}}));
  CHECK_MATCHES(x, column({1, 2}));
}

}  // namespace
}  // namespace lazysparse::test
