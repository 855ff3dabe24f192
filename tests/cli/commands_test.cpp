// Few launches, since each starts a device. The language has its own tests, in this process.
#include <lazysparse/matrix_market.hpp>
#include <nlohmann/json.hpp>

#include "tests/cli/program.hpp"

namespace lazysparse::test {
namespace {

const std::string real_array = "%%MatrixMarket matrix array real general\n";

class Workplace {
 public:
  /// A = [2 -1 0; -1 2 -1; 0 -1 2], and b = A * [1 2 3].
  Workplace() {
    scratch.write("A.mtx",
                  "%%MatrixMarket matrix coordinate real symmetric\n"
                  "3 3 5\n1 1 2\n2 1 -1\n2 2 2\n3 2 -1\n3 3 2\n");
    scratch.write("b.mtx", real_array + "3 1\n0\n0\n4\n");
  }

  [[nodiscard]] std::string output_of(const std::string& arguments) const {
    const Outcome outcome = run_program(scratch, arguments);
    CAPTURE(arguments);
    CHECK(outcome.err == "");
    CHECK(outcome.status == 0);
    return outcome.out;
  }

  void check_fails(const std::string& arguments, int status, std::string_view cause) const {
    const Outcome outcome = run_program(scratch, arguments);
    CAPTURE(arguments);
    CAPTURE(outcome.err);
    CHECK(outcome.status == status);
    CHECK(outcome.out == "");
    CHECK(contains(outcome.err, cause));
  }

  Scratch scratch;
};

TEST_CASE_FIXTURE(Workplace, "eval solves into a file, with a coordinate right-hand side") {
  scratch.write("c.mtx", "%%MatrixMarket matrix coordinate real general\n3 1 1\n3 1 4\n");
  CHECK(output_of("eval 'solve(A, b)' A=A.mtx b=c.mtx -o x.mtx --method cg --tolerance 1e-12") ==
        "");
  const auto x = read_vector<double>(scratch.folder() / "x.mtx").to_host();
  REQUIRE(x.size() == 3);
  for (int i = 0; i < 3; ++i) CHECK(x[i] == doctest::Approx(i + 1).epsilon(1e-10));
}

TEST_CASE_FIXTURE(Workplace, "eval takes a leading minus, numbers and standard input") {
  CHECK(output_of("eval '-mu*A*x + 1' A=- x=b.mtx mu=-1/2 <A.mtx") ==
        real_array + "3 1\n1\n-1\n5\n");
}

TEST_CASE_FIXTURE(Workplace, "eval in single precision, to a device file") {
  CHECK(output_of("eval 'sum(b) / 40' b=b.mtx --precision single --device cpu -o /dev/stdout") ==
        real_array + "1 1\n0.10000000149011612\n");
}

TEST_CASE_FIXTURE(Workplace, "one complex input makes the run complex") {
  scratch.write("z.mtx", "%%MatrixMarket matrix array complex general\n3 1\n1 0\n1 1\n1 3\n");
  CHECK(output_of("eval 'dot(z, (A + identity(3)) * b)' A=A.mtx b=b.mtx z=z.mtx") ==
        "%%MatrixMarket matrix array complex general\n1 1\n8 -32\n");
}

TEST_CASE_FIXTURE(Workplace, "a failed solve leaves the output file as it was") {
  scratch.write("x.mtx", "old");
  check_fails("eval 'solve(A, b)' A=A.mtx b=b.mtx -o x.mtx --method cg --max-iterations 1", 1,
              "solve");
  CHECK(scratch.read("x.mtx") == "old");
}

TEST_CASE_FIXTURE(Workplace, "explain plans for a GPU on any machine, in the user's names") {
  const std::string plan =
      output_of("explain 'solve(transpose(Jac)*Jac, load)' Jac=A.mtx load=b.mtx --target cuda");
  CAPTURE(plan);
  CHECK(contains(plan, "Jac"));
  CHECK(contains(plan, "load"));
  CHECK(contains(plan, "cuda"));
  CHECK(nlohmann::json::accept(output_of("explain 'A*b' A=A.mtx b=b.mtx --format json")));
}

TEST_CASE_FIXTURE(Workplace, "info describes a matrix") {
  CHECK(output_of("info A.mtx") == R"(file         A.mtx
format       coordinate real symmetric
shape        3 x 3
entries      7 (77.8% of the shape)
symmetry     symmetric
magnitudes   1 to 2; 0 zero, 0 not finite
row lengths  min 2, median 2, mean 2.333, max 3; 0 empty
bandwidth    1 below, 1 above
+---+
|## |
|###|
| ##|
+---+
)");
}

TEST_CASE_FIXTURE(Workplace, "info needs no memory for empty rows, and judges by the values") {
  scratch.write("huge.mtx",
                "%%MatrixMarket matrix coordinate real general\n"
                "2000000000 2000000000 3\n2000000000 1 3\n1 2000000000 -1\n1 2000000000 -2\n");
  const std::string text = output_of("info - <huge.mtx");
  CHECK(contains(text, "symmetry     skew-symmetric"));
  CHECK(contains(text, "duplicates   1"));
  CHECK(contains(text, "1999999998 empty"));
}

TEST_CASE_FIXTURE(Workplace, "help and version") {
  CHECK(contains(output_of("--help"), "Examples:"));
  CHECK(contains(output_of("eval --help"), "inverse_blocks"));
  CHECK(output_of("--version").starts_with("lazysparse "));
}

TEST_CASE_FIXTURE(Workplace, "a wrong command line exits with 2") {
  check_fails("", 2, "eval, explain or info");
  check_fails("evaluate A", 2, "eval, explain or info");
  check_fails("eval A A=A.mtx --method guess", 2, "cholesky");
  check_fails("eval A A.mtx --device cpu", 2, "NAME=FILE");
  check_fails("eval A A=A.mtx A=b.mtx --device cpu", 2, "twice");
}

TEST_CASE_FIXTURE(Workplace, "a wrong expression or file exits with 1") {
  scratch.write("promise.mtx", real_array + "2000000000 2000000000\n1\n");
  check_fails("eval '-A * (b' A=A.mtx b=b.mtx", 1, "\n  -A * (b\n         ^\n");
  check_fails("eval A A=A.mtx -o absent/x.mtx", 1, "no folder 'absent'");
  check_fails("info absent.mtx", 1, "cannot read 'absent.mtx'");
  check_fails("info - <promise.mtx", 1, "standard input, line 3");
}

}  // namespace
}  // namespace lazysparse::test
