// Few launches, since each starts a device. The language has its own tests, in this process.
#include <lazysparse/matrix_market.hpp>
#include <nlohmann/json.hpp>

#include "tests/cli/workplace.hpp"

namespace lazysparse::test {
namespace {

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

TEST_CASE_FIXTURE(Workplace, "a sign or a conversion that changes nothing gives CSR order") {
  scratch.write("U.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n2 2 20\n1 1 10\n");
  const std::string same = output_of("eval U U=U.mtx");
  CHECK(output_of("eval 'assemble(+U, values(U))' U=U.mtx") == same);
  CHECK(output_of("eval 'assemble(sparse(U), values(U))' U=U.mtx") == same);
}

TEST_CASE_FIXTURE(Workplace, "a number is cast from all its digits in single precision too") {
  CHECK(output_of("eval 'cast<double>(h)' h=0.1 --precision single") == output_of("eval h h=0.1"));
}

TEST_CASE_FIXTURE(Workplace, "a number too large for single precision is refused") {
  for (const std::string formula : {"'1e40 * b'", "'h * b' h=1e40", "'b + {1, 2, 1e40}'",
                                    "'constant(3, 1e40)'", "'1 + 1e40i'", "'max(b, -1e40)'"}) {
    check_fails("eval " + formula + " b=b.mtx --precision single", 1,
                "1e+40 is outside the range of single precision");
  }
  // As the largest float is printed, it is a little larger, and rounds back.
  CHECK(output_of("eval 3.4028235e38 --precision single") ==
        real_array + "1 1\n3.4028234663852886e+38\n");
  CHECK(output_of("eval 'cast<double>(1e40)' --precision single") == real_array + "1 1\n1e+40\n");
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

TEST_CASE_FIXTURE(Workplace, "explain writes each format, by its flag or by the file's ending") {
  const std::string command = "explain 'A*b + b' A=A.mtx b=b.mtx ";
  CHECK(output_of(command + "--format dot").starts_with("digraph"));
  CHECK(output_of(command + "-o plan.html") == "");
  CHECK(scratch.read("plan.html").starts_with("<!DOCTYPE html>"));
  CHECK(output_of(command + "--format json -o plan.html") == "");
  CHECK(nlohmann::json::accept(scratch.read("plan.html")));
}

TEST_CASE_FIXTURE(Workplace, "explain adds passes and kernel sources on request") {
  const std::string command = "explain 'A*b + b' A=A.mtx b=b.mtx --target cuda --format json ";
  const auto plain = nlohmann::json::parse(output_of(command));
  const auto full = nlohmann::json::parse(output_of(command + "--passes --kernel-sources"));
  CHECK(plain.value("passes", nlohmann::json::array()).empty());
  CHECK(!full.at("passes").empty());
  CHECK(full.at("kernels").size() + full.at("notes").size() > plain.at("notes").size());
}

TEST_CASE_FIXTURE(Workplace, "explain shows the plan of later runs on request") {
  const std::string command = "explain 'A*b + b' A=A.mtx b=b.mtx --target cuda ";
  CHECK(contains(output_of(command), "prebuilt"));
  CHECK(contains(output_of(command + "--repeated"), "generated"));
  CHECK(contains(run_program(scratch, command + "--repeated --profile").err, "excludes"));
}

TEST_CASE_FIXTURE(Workplace, "a profile runs the expression, and is shown even if that fails") {
  const std::string command = "explain --profile '-solve(A, b)' A=A.mtx b=b.mtx --format json ";
  CHECK(nlohmann::json::parse(output_of(command)).at("run").at("seconds") > 0);
  const Outcome failed = run_program(scratch, command + "--method cg --max-iterations 1");
  CHECK(failed.status == 1);
  CHECK(contains(failed.err, "solve"));
  CHECK(nlohmann::json::parse(failed.out).at("run").at("failure").is_string());
}

TEST_CASE_FIXTURE(Workplace, "gzipped files are written and read, on standard input too") {
  CHECK(output_of("eval '2*b' b=b.mtx -o x.mtx.gz") == "");
  const std::string packed = scratch.read("x.mtx.gz");
  CHECK(packed.starts_with("\x1f\x8b"));
  CHECK(output_of("eval 'x + y' x=x.mtx.gz y=- <x.mtx.gz") == real_array + "3 1\n0\n0\n16\n");
  scratch.write("cut.gz", packed.substr(0, packed.size() - 1));
  check_fails("info - <cut.gz", 1, "standard input: the gzipped data is truncated");
}

TEST_CASE_FIXTURE(Workplace, "a path cannot steer the terminal") {
  const std::string name = "\x1b[2J\xc2\x9b\xc3\xa9.mtx";
  check_fails("info '" + name + "'", 1, "cannot read '\\x1b[2J\\xc2\\x9b\xc3\xa9.mtx'");
  scratch.write(name, scratch.read("A.mtx"));
  CHECK(output_of("info '" + name + "'")
            .starts_with("file         \\x1b[2J\\xc2\\x9b\xc3\xa9.mtx\n"));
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
  check_fails("expalin A", 2, "Did you mean 'explain'?");
  check_fails("eval A A=A.mtx --metod=cg", 2,
              "eval has no option --metod. Did you mean '--method'?");
  check_fails("explain A A=A.mtx --format htm", 2, "Did you mean 'html'?");
  check_fails("eval 'solve(A, b)' A=A.mtx b=b.mtx --damping 1", 2, "an option of lstsq");
  check_fails("eval 'lstsq(A, b)' A=A.mtx b=b.mtx --no-check", 2, "an option of solve");
}

TEST_CASE_FIXTURE(Workplace, "a slip in the expression or the output shows before any read") {
  check_fails("eval 'trnspose(A)' A=absent.mtx", 1, "Did you mean 'transpose'?");
  check_fails("eval 'A * B' A=absent.mtx", 1, "unknown name 'B'");
  check_fails("eval 'solve(A, A)' A=absent.mtx --initial-guess x0", 1, "unknown name 'x0'");
  check_fails("eval A A=absent.mtx -o .", 1, "cannot write '.'");
}

TEST_CASE_FIXTURE(Workplace, "a wrong expression or file exits with 1") {
  scratch.write("promise.mtx", real_array + "2000000000 1\n1\n");
  check_fails("eval '-A * (b' A=A.mtx b=b.mtx", 1, "\n  -A * (b\n         ^\n");
  check_fails("eval A A=A.mtx -o absent/x.mtx", 1, "no folder 'absent'");
  check_fails("info absent.mtx", 1, "cannot read 'absent.mtx'");
  check_fails("eval mu mu=1,5", 1, "mu=1,5 is neither a file nor a number");
  check_fails("info - <promise.mtx", 1, "standard input, line 3");
}

}  // namespace
}  // namespace lazysparse::test
