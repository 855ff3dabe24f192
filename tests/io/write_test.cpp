#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <array>
#include <csignal>
#include <cstring>
#include <lazysparse/lazysparse.hpp>
#include <limits>
#include <random>
#include <sstream>

#include "tests/support/scratch.hpp"

namespace lazysparse::test {
namespace {

namespace fs = std::filesystem;

const std::string one_two = "%%MatrixMarket matrix array real general\n2 1\n1\n2\n";

template <class E>
std::string text_of(const E& expression) {
  std::ostringstream out;
  write_matrix_market(out, expression);
  return out.str();
}

/// The edges of the range, then random bits. NaN is left out, since its payload is not kept.
template <class T>
std::vector<T> awkward_values(std::size_t count) {
  using Real = decltype(std::abs(T{}));
  using Limits = std::numeric_limits<Real>;
  std::vector<Real> numbers{-Real{0},      Limits::denorm_min(), Limits::min(),
                            Limits::max(), -Limits::infinity(),  Limits::epsilon()};
  std::mt19937_64 random(1);
  while (numbers.size() * sizeof(Real) < count * sizeof(T)) {
    const auto bits = random();
    Real number = 0;
    std::memcpy(&number, &bits, sizeof number);
    if (!std::isnan(number)) numbers.push_back(number);
  }
  const auto* values = reinterpret_cast<const T*>(numbers.data());
  return {values, values + count};
}

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0;
}

TEST_CASE_TEMPLATE("written values read back bit for bit", T, float, double, std::complex<float>,
                   std::complex<double>) {
  constexpr std::int64_t count = 6000;
  const Scratch scratch;
  const fs::path path = scratch.folder() / "m.mtx";
  const std::vector<T> values = awkward_values<T>(count);

  write_matrix_market(path, Vector<T>(values));
  CHECK(same_bits(read_vector<T>(path).to_host(), values));

  write_matrix_market(path, Dense<T>::from_columns(count / 3, 3, values));
  CHECK(read_dense<T>(path).cols() == 3);
  CHECK(same_bits(read_dense<T>(path).to_host(), values));

  std::vector<std::int64_t> rows;
  std::vector<std::int64_t> columns;
  for (std::int64_t k = 0; k < count; ++k) {
    rows.push_back(k / 3 * 2 + 1);
    columns.push_back(k % 3 * 5);
  }
  const auto A = Sparse<T>::from_coo(count, 12, rows, columns, values);
  write_matrix_market(path, A);
  const Csr<T> read = read_sparse<T>(path).to_csr();
  CHECK(read.offsets == A.to_csr().offsets);
  CHECK(read.columns == columns);
  CHECK(same_bits(read.values, values));

  CHECK(same_bits(read_dense<T>(path).to_host(), dense(A).to_host()));
  write_matrix_market(path, transpose(Dense<T>::from_columns(3, count / 3, values)));
  CHECK(same_bits(read_sparse<T>(path).to_csr().values, values));
}

TEST_CASE_TEMPLATE("a sum of entries is -0 just if all of them are, in any order", Real, float,
                   double) {
  using T = std::complex<Real>;
  constexpr Real minus = -Real{0};
  const std::vector<int> rows{3, 2, 1, 0, 1, 2, 3};
  const std::vector<int> columns(rows.size());
  const std::vector<T> given{{1, minus},     {minus, 0}, {minus, minus}, {minus, 5},
                             {minus, minus}, {0, minus}, {-1, minus}};
  const std::vector<T> sums{{minus, 5}, {minus, minus}, {0, 0}, {0, minus}};
  auto A = Sparse<T>::from_coo(4, 1, rows, columns, given);
  CHECK(same_bits(A.to_csr().values, sums));
  A.set_values(std::vector<T>(given.size(), 1));
  CHECK(A.to_csr().values == std::vector<T>{1, 2, 2, 2});

  const Scratch scratch;
  const auto path = scratch.write("m.mtx",
                                  "%%MatrixMarket matrix coordinate complex general\n4 1 7\n"
                                  "4 1 1 -0\n3 1 -0 0\n2 1 -0 -0\n1 1 -0 5\n"
                                  "2 1 -0 -0\n3 1 0 -0\n4 1 -1 -0\n");
  CHECK(same_bits(read_sparse<T>(path).to_csr().values, sums));
  CHECK(same_bits(read_vector<T>(path).to_host(), sums));

  const std::vector<Real> reals{minus, 0};
  CHECK(same_bits(Sparse<Real>::from_csr(1, 2, {0, 2}, {1, 0}, reals).to_csr().values, {0, minus}));
  CHECK(same_bits(Sparse<Real>::from_csc(2, 2, {0, 1, 2}, {1, 0}, reals).to_csr().values,
                  {0, minus}));
}

TEST_CASE("a matrix that is built while a function is traced keeps its -0") {
  const auto x = Vector<double>{1.0, 1.0};
  const auto times_entries = compile(
      [](const Vector<double>& factors) {
        const auto A = Sparse<double>::from_coo(2, 1, {1, 0}, {0, 0}, {3.0, -0.0});
        return with_values(A, values(A) * sum(factors));
      },
      x);
  CHECK(same_bits(times_entries(x).to_csr().values, {-0.0, 6.0}));
}

TEST_CASE("every rank has its form") {
  const Vector<double> x{1, 2};
  CHECK(text_of(x) == one_two);
  CHECK(text_of(sum(x)) == "%%MatrixMarket matrix array real general\n1 1\n3\n");
  CHECK(text_of(x > 1.5) == "%%MatrixMarket matrix array integer general\n2 1\n0\n1\n");
  CHECK(text_of(2 * Sparse<double>::from_coo(3, 2, {2, 0}, {0, 1}, {0.0, 0.25})) ==
        "%%MatrixMarket matrix coordinate real general\n3 2 2\n1 2 0.5\n3 1 0\n");
  CHECK(text_of(Sparse<double>::zeros(0, 4)) ==
        "%%MatrixMarket matrix coordinate real general\n0 4 0\n");
}

TEST_CASE("a float is written so that a reader in double gets the same number") {
  const Scratch scratch;
  write_matrix_market(scratch.folder() / "x.mtx", Vector<float>{0.1F});
  CHECK(read_vector<double>(scratch.folder() / "x.mtx").to_host() == std::vector<double>{0.1F});
}

TEST_CASE("the locale changes neither reading nor writing") {
  struct DecimalComma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const Scratch scratch;
  const std::locale before = std::locale::global({std::locale::classic(), new DecimalComma});
  const std::string text = text_of(Vector<double>{1234.5});
  const auto read = read_vector<double>(scratch.write("x.mtx", text));
  std::locale::global(before);
  CHECK(text.ends_with("\n1234.5\n"));
  CHECK(read.to_host() == std::vector{1234.5});
}

TEST_CASE("a failure leaves the old file, and nothing else") {
  const Scratch scratch;
  const fs::path path = scratch.write("x.mtx", "old");
  SUBCASE("of the expression") {
    const auto singular = Sparse<double>::from_coo(2, 2, {0}, {0}, {1.0});
    CHECK_THROWS_AS(write_matrix_market(path, solve(singular, Vector<double>{1, 1})), SolveError);
  }
  SUBCASE("of the disk, halfway") {
    const Vector<double> x(awkward_values<double>(10'000));
    rlimit before{};
    REQUIRE(::getrlimit(RLIMIT_FSIZE, &before) == 0);
    const rlimit small{100'000, before.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    REQUIRE(::setrlimit(RLIMIT_FSIZE, &small) == 0);
    const std::string message = message_of<InputError>([&] { write_matrix_market(path, x); });
    ::setrlimit(RLIMIT_FSIZE, &before);
    std::signal(SIGXFSZ, handler);
    CHECK(contains(message, "cannot write '" + path.string()));
  }
  CHECK(scratch.read("x.mtx") == "old");
  CHECK(scratch.file_count() == 1);
}

TEST_CASE("replacing a file keeps its permissions and the links to it") {
  const Scratch scratch;
  const fs::path path = scratch.write("x.mtx", "old");
  const auto owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, owner_only);
  fs::create_symlink("x.mtx", scratch.folder() / "link");
  write_matrix_market(scratch.folder() / "link", Vector<double>{1, 2});
  CHECK(fs::is_symlink(scratch.folder() / "link"));
  CHECK(scratch.read("x.mtx") == one_two);
  CHECK(fs::status(path).permissions() == owner_only);
}

TEST_CASE("a pipe is written to, not replaced") {
  const Scratch scratch;
  const fs::path path = scratch.folder() / "pipe";
  REQUIRE(::mkfifo(path.c_str(), S_IRWXU) == 0);
  const int reader = ::open(path.c_str(), O_RDONLY | O_NONBLOCK);
  REQUIRE(reader >= 0);
  write_matrix_market(path, Vector<double>{1, 2});
  std::array<char, 256> received{};
  CHECK(::read(reader, received.data(), received.size() - 1) == std::ssize(one_two));
  ::close(reader);
  CHECK(received.data() == one_two);
  CHECK(fs::is_fifo(path));
}

TEST_CASE("a path that names an open descriptor continues where that stands") {
  const Scratch scratch;
  const int log = ::open(scratch.write("log", "before\n").c_str(), O_WRONLY | O_APPEND);
  REQUIRE(log >= 0);
  write_matrix_market("/dev/fd/" + std::to_string(log), Vector<double>{1, 2});
  ::close(log);
  CHECK(scratch.read("log") == "before\n" + one_two);
}

TEST_CASE("a destination that cannot be written is an error") {
  const Scratch scratch;
  const Vector<double> x{1, 2};
  std::ofstream closed;
  CHECK_THROWS_AS(write_matrix_market(closed, x), InputError);
  CHECK_THROWS_AS(write_matrix_market(scratch.folder(), x), InputError);
  CHECK_THROWS_AS(write_matrix_market(scratch.folder() / "absent" / "x.mtx", x), InputError);
}

}  // namespace
}  // namespace lazysparse::test
