#include <lazysparse/lazysparse.hpp>

#include "tests/support/scratch.hpp"

namespace lazysparse::test {
namespace {

class Gzipped {
 public:
  /// By the system's gzip, so that the reader is not tested against our own writer.
  [[nodiscard]] std::string through_gzip(const std::string& data, const std::string& flags) const {
    const std::string command = "gzip " + flags + " <'" + scratch.write("in", data).string() +
                                "' >'" + (scratch.folder() / "out").string() + "'";
    REQUIRE(std::system(command.c_str()) == 0);  // NOLINT(bugprone-command-processor)
    return scratch.read("out");
  }
  [[nodiscard]] std::string packed(const std::string& text) const {
    return through_gzip(text, "-c");
  }
  [[nodiscard]] std::vector<double> entries_in(const std::string& data) const {
    return read_vector<double>(scratch.write("any name", data)).to_host();
  }
  [[nodiscard]] std::string refusal_of(const std::string& data) const {
    return message_of<InputError>([&] { return entries_in(data); });
  }

  Scratch scratch;
  std::string banner = "%%MatrixMarket matrix array real general\n";
};

TEST_CASE_FIXTURE(Gzipped, "a gzipped file reads as its text, in one member or many") {
  const std::vector expected{1.5, -2.0};
  CHECK(entries_in(packed(banner + "2 1\r\n1.5\r\n-2")) == expected);
  CHECK(entries_in(packed(banner + "2 1\n1.") + packed("") + packed("5\n-2\n")) == expected);
  CHECK(entries_in(packed(banner + "2 1\n1.5\n-2\n") + std::string(512, '\0')) == expected);
}

TEST_CASE_FIXTURE(Gzipped, "a gzipped file may hold more entries than it has bytes") {
  std::string text = banner + "300000 1\n";
  for (int k = 0; k < 300'000; ++k) text += "7\n";
  CHECK(entries_in(packed(text)) == std::vector<double>(300'000, 7));
  CHECK(contains(refusal_of(packed(banner + "1000 1\n1\n")), "ends after 1 of"));
  CHECK(contains(refusal_of(packed(banner + "1000000 1\n1\n")), "more than the file's"));
}

TEST_CASE_FIXTURE(Gzipped, "a name that ends in .gz is written gzipped") {
  const Vector<double> x = random_normal<double>(50'000, 1);
  write_matrix_market(scratch.folder() / "x.mtx", x);
  write_matrix_market(scratch.folder() / "x.mtx.gz", x);
  CHECK(through_gzip(scratch.read("x.mtx.gz"), "-dc") == scratch.read("x.mtx"));
  CHECK(entries_in(scratch.read("x.mtx.gz")) == x.to_host());
}

TEST_CASE_FIXTURE(Gzipped, "gzipped data that is cut or damaged anywhere is refused as such") {
  const std::string whole = packed(banner + "3 1\n1.25\n2.5\n3.75\n");
  constexpr std::size_t header_size = 10;  // no checksum covers it
  for (std::size_t k = 2; k < whole.size(); ++k) {
    CAPTURE(k);
    CHECK(contains(refusal_of(whole.substr(0, k)), "any name: the gzipped data is truncated"));
    std::string damaged = whole;
    damaged[k] ^= 1;
    if (k >= header_size) CHECK(contains(refusal_of(damaged), "any name: the gzipped data is "));
  }
  CHECK(contains(refusal_of(whole + "and more"), "corrupt"));
}

TEST_CASE_FIXTURE(Gzipped, "a mistake in gzipped text is blamed on damage only if there is some") {
  std::string data = packed(banner + "1 1\nx\n" + std::string(500'000, '\n'));
  CHECK(contains(refusal_of(data), "line 3: the value 'x'"));
  data[data.size() - 8] ^= 1;  // the checksum
  CHECK(contains(refusal_of(data), "corrupt"));
  CHECK(contains(refusal_of(packed(packed(banner))), "gzip twice"));
}

TEST_CASE_FIXTURE(Gzipped, "a refusal does not wait for the end of long gzipped data") {
  const std::string megabyte = packed(std::string(1'000'000, '\n'));
  std::string data = packed(banner + "3000000000 1\n");
  for (int k = 0; k < 100; ++k) data += megabyte;
  const std::string message = refusal_of(data + "damage that is never reached");
  CHECK(contains(message, "line 2: the number of rows"));
  CHECK(contains(message, "gzip -t"));
}

}  // namespace
}  // namespace lazysparse::test
