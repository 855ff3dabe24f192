// What the command line asks for.
#pragma once

#include <lazysparse/context.hpp>
#include <lazysparse/solve_report.hpp>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace lazysparse::cli {

enum class Command { eval, explain, info };
enum class Precision { single, full };
enum class PlanFormat { text, json, dot, html };

/// The file name that stands for standard input or output.
inline constexpr const char* standard_stream = "-";

struct SolverFlags {
  SolveOptions solve;
  LstsqOptions lstsq;
  /// By name, the options whose values are expressions of the inputs.
  std::map<std::string, std::string> formulas;
  /// The flags that were given, each with the functions that it applies to.
  std::map<std::string, std::vector<std::string_view>> given;
};

struct Request {
  Command command = Command::eval;
  std::string expression;
  /// NAME=FILE or NAME=NUMBER; for info, files.
  std::vector<std::string> inputs;
  std::string output = standard_stream;
  /// To run on; for explain, to plan for.
  std::optional<Device> device;
  Precision precision = Precision::full;
  SolverFlags solver;
  PlanFormat format = PlanFormat::text;
  bool profile = false;
  bool passes = false;
  bool kernel_sources = false;
  bool repeated = false;
};

/// The command line itself is wrong, rather than a file or the expression.
class UsageError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// Nothing if the request was for help or the version, which are then printed.
[[nodiscard]] std::optional<Request> parse_request(int argc, const char* const* argv);

}  // namespace lazysparse::cli
