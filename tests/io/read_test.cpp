#include <cmath>
#include <lazysparse/matrix_market.hpp>
#include <limits>

#include "tests/support/scratch.hpp"

namespace lazysparse::test {
namespace {

using Complex = std::complex<double>;

const std::string clean =
    "%%MatrixMarket matrix coordinate real general\n% note\n2 3 2\n1 3 1.5e2\n2 1 -2.5e-1\n";

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto k = text.find(from); k != std::string::npos; k = text.find(from, k + to.size())) {
    text.replace(k, from.size(), to);
  }
  return text;
}

std::string utf16(std::string_view ascii, bool little_endian) {
  std::string text = little_endian ? "\xff\xfe" : "\xfe\xff";
  for (const char c : ascii) text += little_endian ? std::string{c, '\0'} : std::string{'\0', c};
  return text;
}

/// Column-major, from what follows "%%MatrixMarket matrix ".
template <class T = double>
std::vector<T> entries_of(const std::string& text) {
  return read_dense<T>(Scratch().write("m.mtx", "%%MatrixMarket matrix " + text)).to_host();
}

template <class T = double>
T number_in(const std::string& text) {
  return entries_of<T>("array real general\n1 1\n" + text).at(0);
}

TEST_CASE("dialects read the same as a clean file") {
  const std::string banner = clean.substr(0, clean.find('\n'));
  const std::vector<std::string> dialects{
      clean,
      replaced(clean, "\n", "\r\n"),
      replaced(clean, "\n", "\r"),
      "  " + replaced(clean, "\n", "\n  "),
      replaced(clean, "\n", "\n\n"),
      replaced(clean, "\n", " \t\n"),
      replaced(clean, " ", "\t"),
      replaced(clean, " ", "\xc2\xa0"),
      replaced(clean, banner, "%%matrixmarket matrix coordinate real general"),
      replaced(clean, banner, "%%MATRIXMARKET MATRIX COORDINATE REAL GENERAL"),
      replaced(clean, banner, "%MatrixMarket matrix coordinate double general"),
      "% before\n\n" + replaced(clean, "\n", "\n% caf\xc3\xa9\n"),
      replaced(replaced(clean, "e2\n", "e2% why\n"), "2 3 2", "2 3 2 % sizes"),
      replaced(clean, "\n", "% no space before this\n"),
      replaced(replaced(clean, "1.5e2", "1.5D+02"), "-2.5e-1", "-2.5d-01"),
      replaced(clean, "1 3 1.5e2", "+1 +3 +150."),
      replaced(clean, "1 3 1.5e2", "1.0000000e+00 3.0000000e+00 .15E3"),
      clean.substr(0, clean.size() - 1),
      clean + "\x1a",
      "\xef\xbb\xbf" + clean,
      utf16(replaced(clean, "\n", "\r\n"), true),
      utf16(clean, false),
  };
  const Scratch scratch;
  for (const std::string& text : dialects) {
    CAPTURE(text);
    const auto A = read_sparse<double>(scratch.write("m.mtx", text));
    const auto csr = A.to_csr();
    CHECK(A.cols() == 3);
    CHECK(csr.offsets == std::vector<std::int64_t>{0, 1, 2});
    CHECK(csr.columns == std::vector<std::int64_t>{2, 0});
    CHECK(csr.values == std::vector{150.0, -0.25});
  }
}

TEST_CASE("an index may have any number of digits, also as the last bytes of a file") {
  const Scratch scratch;
  const std::string start = "%%MatrixMarket matrix coordinate pattern general\n1 2147483647 1\n1 ";
  for (std::int64_t column = 1'987'654'320; column > 0; column /= 10) {
    for (const std::size_t zeros : {0, 1, 7, 20}) {
      const std::string index = std::string(zeros, '0') + std::to_string(column);
      CAPTURE(index);
      for (const char* ending : {"", "\n"}) {
        const auto path = scratch.write("m.mtx", start + index + ending);
        CHECK(read_sparse<double>(path).to_csr().columns == std::vector{column - 1});
      }
    }
  }
}

TEST_CASE_TEMPLATE("a whole value of any length is rounded once, and keeps its sign", T, float,
                   double) {
  for (const std::string digits : {"0", "007", "16777217", "99999999", "123456789", "1e2", "5."}) {
    CAPTURE(digits);
    const auto expected = static_cast<T>(std::stod(digits));
    CHECK(number_in<T>(digits + "\n") == expected);
    CHECK(number_in<T>("-" + digits + " \n") == -expected);
    CHECK(std::signbit(number_in<T>("-" + digits + "\n")));
  }
}

TEST_CASE("the missing triangle is filled in") {
  CHECK(entries_of("coordinate real symmetric\n2 2 2\n1 1 5\n2 1 7\n") ==
        std::vector<double>{5, 7, 7, 0});
  CHECK(entries_of("coordinate real symmetric\n3 3 2\n1 2 7\n3 1 8\n") ==
        std::vector<double>{0, 7, 8, 7, 0, 0, 8, 0, 0});
  CHECK(entries_of("coordinate integer skew-symmetric\n2 2 1\n2 1 7\n") ==
        std::vector<double>{0, 7, -7, 0});
  CHECK(entries_of("coordinate pattern symmetric\n2 2 1\n2 1\n") ==
        std::vector<double>{0, 1, 1, 0});
  CHECK(entries_of<Complex>("coordinate complex hermitian\n2 2 1\n2 1 3 4\n") ==
        std::vector<Complex>{0, {3, 4}, {3, -4}, 0});
  CHECK(entries_of<Complex>("coordinate complex symmetric\n2 2 1\n2 1 3 4\n") ==
        std::vector<Complex>{0, {3, 4}, {3, 4}, 0});
  CHECK(entries_of("array real symmetric\n2 2\n1\n2\n3\n") == std::vector<double>{1, 2, 2, 3});
  CHECK(entries_of("array real skew-symmetric\n3 3\n1\n2\n3\n") ==
        std::vector<double>{0, 1, 2, -1, 0, 3, -2, -3, 0});
  CHECK(entries_of<Complex>("array complex hermitian\n2 2\n1 0\n2 5\n3 0\n") ==
        std::vector<Complex>{1, {2, 5}, {2, -5}, 3});
}

TEST_CASE("either layout reads as any rank") {
  const Scratch scratch;
  const auto array =
      scratch.write("a.mtx", "%%MatrixMarket matrix array real general\n1 2\n0\n4\n");
  const auto coordinate = scratch.write(
      "c.mtx", "%%MatrixMarket matrix coordinate real general\n3 1 3\n3 1 2\n1 1 0\n3 1 0.5\n");
  CHECK(read_vector<double>(array).to_host() == std::vector<double>{0, 4});
  CHECK(read_sparse<double>(array).to_csr().values == std::vector<double>{0, 4});
  CHECK(read_vector<float>(coordinate).to_host() == std::vector<float>{0, 0, 2.5});
  CHECK(read_vector<Complex>(coordinate).to_host() == std::vector<Complex>{0, 0, 2.5});
  CHECK(read_sparse<Complex>(coordinate).to_csr().values == std::vector<Complex>{0, 2.5});
}

TEST_CASE("a reader takes its context from the options, but not its base") {
  const Context context = Context::cpu();
  const auto A =
      read_sparse<double>(Scratch().write("m.mtx", clean), {.base = 1, .context = context});
  CHECK(A.context() == context);
  CHECK(A.to_csr().columns == std::vector<std::int64_t>{2, 0});
}

TEST_CASE("numbers at the edges of their range") {
  CHECK(number_in("4.9406564584124654e-324") == std::numeric_limits<double>::denorm_min());
  CHECK(number_in("1e-400") == 0);
  CHECK(number_in("1e-99999999999999999999") == 0);
  CHECK(std::signbit(number_in("-1e-400")));
  CHECK(number_in<float>("0." + std::string(60, '0') + "1") == 0);
  CHECK(number_in("0.15-100") == 0.15e-100);
  CHECK(number_in("-Infinity") == -std::numeric_limits<double>::infinity());
  CHECK(std::isnan(number_in("NaN")));
  // Through double it would land halfway between two floats, and then on 1.
  CHECK(number_in<float>("1.00000005960464477539063") == std::nextafter(1.0F, 2.0F));
}

}  // namespace
}  // namespace lazysparse::test
