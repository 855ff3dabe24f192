#include <fmt/format.h>

#include <lazysparse/lazysparse.hpp>
#include <sstream>

#include "runtime/io/parse_matrix.hpp"
#include "tests/support/scratch.hpp"

namespace lazysparse::test {
namespace {

const std::string matrix = "%%MatrixMarket matrix ";
const std::string coordinate = matrix + "coordinate real general\n";
const std::string array = matrix + "array real general\n";

template <class Reader = decltype(&read_sparse<double>)>
void check_refused(const std::string& text, int line, std::string_view cause,
                   Reader read = read_sparse<double>) {
  const Scratch scratch;
  const auto path = scratch.write("broken.mtx", text);
  const std::string message = message_of<InputError>([&] { return read(path, {}); });
  CAPTURE(text.substr(0, 200));
  CAPTURE(message);
  CHECK(message.starts_with(fmt::format("{}, line {}: ", path.string(), line)));
  CHECK(contains(message, cause));
}

TEST_CASE("a file of another kind is named for what it is") {
  check_refused("", 1, "empty");
  check_refused("2 2 1\n1 1 1\n", 1, "banner");
  check_refused("% only a comment\n", 1, "banner");
  check_refused("BZh9 and so on", 1, "bzip2");
  check_refused("A/A.mtx" + std::string(250, '\0') + "ustar", 1, "tar archive");
  check_refused("A title   KEY\n 4 1 1 2 0\nRUA   2 2 2 0\n(16I5) (16I5) (5E16.8)\n", 1,
                "Harwell-Boeing");
  check_refused("\x1b[31mred\n", 1, "'\\x1b[31mred'");
}

TEST_CASE("a broken header is refused") {
  check_refused(matrix + "coordinate real\n1 1 0\n", 1, "symmetry is missing");
  check_refused(matrix + "coordinate quaternion general\n1 1 0\n", 1, "'quaternion'");
  check_refused(matrix + "array pattern general\n1 1\n", 1, "pattern");
  check_refused(coordinate, 1, "truncated");
  check_refused(coordinate + "2 2\n", 2, "the number of entries is missing");
  check_refused(coordinate + "2 -2 0\n", 2, "negative");
  check_refused(array + "1 1 1\n1\n", 2, "rows and columns");
  check_refused(matrix + "coordinate real symmetric\n2 3 0\n", 2, "square");
}

TEST_CASE("a broken entry is refused") {
  check_refused(coordinate + "2 2 1\n1 1 1,5\n", 3, "decimal comma");
  check_refused(coordinate + "2 2 1\n1,0e+00 1,0e+00 1,5e+00\n", 3, "decimal comma");
  check_refused(matrix + "coordinate pattern general\n2 2 1\n1,2\n", 3, "separated by spaces");
  check_refused(coordinate + "2 2 1\n1,1,1.5\n", 3, "separated by spaces");
  check_refused(coordinate + "2 2 1\n0 1 1\n", 3, "0-based");
  check_refused(coordinate + "2 2 1\n1 3 1\n", 3, "column index 3 is out of range");
  check_refused(coordinate + "2 2 1\n4294967297 1 1\n", 3, "out of range");
  check_refused(coordinate + "2 2 1\n1.5 1 1\n", 3, "whole number");
  check_refused(coordinate + "2 2 1\n1 1 \u22125\n", 3, "typographic minus");
  for (const char control : {'\0', '\x01', '\x7f'}) {
    check_refused(coordinate + "2 2 1\n1 1 1" + control + "5\n", 3, "control character");
  }
  check_refused(coordinate + "2 2 1\n1 1 1.5x\n", 3, "not a number");
  check_refused(coordinate + "2 2 1\n1 1 +-1\n", 3, "not a number");
  check_refused(coordinate + "2 2 1\n1 1 1 2\n", 3, "complex");
  check_refused(coordinate + "2 2 1\n1 1 1\n2 2 1\n", 4, "follows the last");
  check_refused(array + "2 2\n1 2\n3 4\n", 3, "one entry a line");
  check_refused(matrix + "coordinate pattern general\n2 2 1\n1 1 5\n", 3, "no values");
  check_refused(matrix + "coordinate real skew-symmetric\n2 2 1\n1 1 5\n", 3, "diagonal");
  check_refused(matrix + "coordinate real symmetric\n2 2 2\n2 1 5\n1 2 5\n", 1, "both (2, 1)");
}

TEST_CASE("an index that may have been rounded is refused") {
  const std::string header = coordinate + "2000000 2000000 1\n";
  for (const std::string index : {"1.23457e+06", "1.0000E+05", "0.1235D+05", "1.e3"}) {
    check_refused(fmt::format("{}{} 1 5\n", header, index), 3, "lacks its last digits");
    check_refused(fmt::format("{}1 {} 5\n", header, index), 3, "lacks its last digits");
  }
  for (const std::string index : {"1e+05", "1.00000e+05", "0.100000D+06", "100000.0"}) {
    const Scratch scratch;
    const auto path = scratch.write("whole.mtx", fmt::format("{}1 {} 5\n", header, index));
    CHECK(sum(slice(read_sparse<double>(path), {0, 1}, {99'999, 100'000})).value() == 5);
  }
}

TEST_CASE("a truncated file is refused wherever it was cut") {
  check_refused(coordinate + "2 2 2\n1 1 1\n", 3, "truncated");
  check_refused(coordinate + "2 2 2\n1 1 1\n2 2", 4, "truncated");
  check_refused(coordinate + "2 2 2\n1 1 1\n2 2 1e-", 4, "truncated");
  for (const std::size_t zeros : {1, 100, 3'000'000}) {
    check_refused(coordinate + "2 2 2\n1 1 1\n2 2 1" + std::string(zeros, '\0'), 4, "truncated");
    check_refused(coordinate + "2 2 2\n1 1 1\n" + std::string(zeros, '\0'), 4, "truncated");
  }
  // Only a cut inside the last number leaves a valid file.
  const std::string whole = coordinate + "% note\n12 12 2\n1 1 -1.5e+3\n12 11 -7";
  for (std::size_t size = 2; size < whole.size(); ++size) {
    const std::string cut = whole.substr(0, size);
    const auto read = [&] { return read_sparse<double>(Scratch().write("cut.mtx", cut)); };
    CAPTURE(cut);
    CHECK(contains(message_of<InputError>(read), "truncated"));
  }
}

TEST_CASE("lines are counted right through a long file with CRLF") {
  // Lines of odd length, so that some CRLF straddles any block of a power of two.
  constexpr int entries = 70'000;
  std::string text = fmt::format("{}1 1 {}\r\n", coordinate, entries + 1);
  for (int k = 0; k < entries; ++k) text += "1 1 1\r\n";
  check_refused(text + "1 1 x\r\n", entries + 3, "not a number");
}

TEST_CASE("limits hold before anything is allocated") {
  check_refused(coordinate + "9 9 1000000000000\n1 1 1\n", 2, "more than the file's");
  check_refused(coordinate + "9 9 1000000000001\n1 1 1\n", 2, "limit of 1000000000000");
  check_refused(array + "2147483647 1\n1\n", 2, "more than the file's");
  check_refused(array + "2000000000 2000000000\n1\n", 2, "limit of 2147483647");
  check_refused(coordinate + "2147483648 1 0\n", 2, "limit of 2147483647");
  check_refused(coordinate + "99999999999999999999999 1 0\n", 2, "limit");
  check_refused(coordinate + "1000000 1000000 0\n", 2, "read_sparse", read_dense<double>);
  check_refused(coordinate + std::string(2'000'000, '1'), 2, "longer than the limit");
}

TEST_CASE("a character that is nearly a digit ends no index") {
  for (const char* index : {"1/", "1:", "1\xb1", "1\xff", "1234567:", "12345678/"}) {
    check_refused(coordinate + "99999999 99999999 1\n1 " + index + " 1\n", 3, "not a whole number");
  }
}

TEST_CASE("fields that run together are not taken apart") {
  check_refused(coordinate + "2 2 1\n1 2-3\n", 3, "not a whole number");
  check_refused(coordinate + "2 2 1\n1 2 -\n", 3, "not a number");
  check_refused(coordinate + "2 2 1\n1 2\n3\n", 3, "missing");
  check_refused(coordinate + "2 2 1\n1 4294967297 3\n", 3, "out of range");
  check_refused(matrix + "array complex general\n1 1\n1-2\n", 3, "not a number",
                read_vector<std::complex<double>>);
}

TEST_CASE("one mirrored pair is found among many entries of both triangles") {
  constexpr int size = 150;
  std::string entries;
  for (int i = 1; i <= size; ++i) {
    for (int j = 1; j < i; ++j) {
      entries += (i + j) % 2 == 0 ? fmt::format("{} {}\n", i, j) : fmt::format("{} {}\n", j, i);
    }
  }
  const auto file = [&](int count) {
    return fmt::format("{0}coordinate pattern symmetric\n{1} {1} {2}\n{3}", matrix, size, count,
                       entries);
  };
  constexpr int count = size * (size - 1) / 2;
  CHECK(read_sparse<double>(Scratch().write("m.mtx", file(count))).nnz() == 2 * count);
  check_refused(file(count + 1) + "40 100\n", 1, "both (100, 40) and (40, 100)");
  check_refused(file(count + 1) + "101 40\n", 1, "both (101, 40) and (40, 101)");
}

TEST_CASE("a file that does not suit the request is refused before its entries are read") {
  check_refused(coordinate + "1000000 1000000 1\nunread\n", 2, "read_sparse", read_dense<double>);
  check_refused(coordinate + "2 2 1\nunread\n", 2, "2x2", read_vector<double>);
  check_refused(matrix + "array complex general\n1 1\nunread\n", 1, "std::complex");
}

TEST_CASE("a stream of unknown size gets no memory for what its header promises") {
  const auto refusal_of = [](const std::string& text) {
    std::istringstream stream(text);
    return message_of<InputError>([&] { return detail::io::parse_matrix<double>(stream, "pipe"); });
  };
  CHECK(contains(refusal_of(coordinate + "9 9 1000000000000\n1 1 1\n"), "ends after 1 of"));
  CHECK(contains(refusal_of(coordinate + "9 9 1000000000001\nunread\n"), "line 2: the number of"));
  CHECK(contains(refusal_of(array + "65536 32768\nunread\n"), "line 2: a 65536x32768 array"));
}

TEST_CASE("nothing is lost quietly to the type asked for") {
  check_refused(matrix + "coordinate complex general\n1 1 1\n1 1 1 2\n", 1, "std::complex");
  check_refused(array + "1 1\n1e39\n", 3, "overflows single", read_vector<float>);
  check_refused(array + "1 1\n-1D309\n", 3, "overflows double");
  check_refused(array + "2 2\n1\n2\n3\n4\n", 2, "2x2", read_vector<double>);
}

TEST_CASE("a path that cannot be read is named") {
  const Scratch scratch;
  for (const auto& path : {scratch.folder() / "absent.mtx", scratch.folder()}) {
    CHECK(contains(message_of<InputError>([&] { return read_sparse<double>(path); }),
                   "cannot read '" + path.string()));
  }
}

}  // namespace
}  // namespace lazysparse::test
