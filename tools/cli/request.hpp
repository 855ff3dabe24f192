// What the command line asks for.
#pragma once

#include <lazysparse/context.hpp>
#include <lazysparse/solve_report.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace lazysparse::cli {

enum class Command { eval, explain, info };
enum class Precision { single, full };
enum class PlanFormat { text, json };

/// The file name that stands for standard input or output.
inline constexpr const char* standard_stream = "-";

struct Request {
  Command command = Command::eval;
  std::string expression;
  /// NAME=FILE or NAME=NUMBER; for info, files.
  std::vector<std::string> inputs;
  std::string output = standard_stream;
  std::optional<Device> device;
  std::optional<Device> target;
  Precision precision = Precision::full;
  PlanFormat format = PlanFormat::text;
  SolveOptions solve_options;
};

/// The command line itself is wrong, rather than a file or the expression.
class UsageError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// Nothing if the request was for help or the version, which are then printed.
[[nodiscard]] std::optional<Request> parse_request(int argc, const char* const* argv);

}  // namespace lazysparse::cli
