#include "tools/cli/request.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <array>

#include "runtime/text/solve_options.hpp"
#include "tools/cli/help.hpp"

namespace lazysparse::cli {
namespace {

template <class Choice, std::size_t N>
using Words = std::array<std::pair<std::string_view, Choice>, N>;

constexpr Words<Device, 2> device_words{{{"cpu", Device::cpu}, {"cuda", Device::cuda}}};
constexpr Words<Precision, 2> precision_words{
    {{"single", Precision::single}, {"double", Precision::full}}};
constexpr Words<PlanFormat, 2> format_words{
    {{"text", PlanFormat::text}, {"json", PlanFormat::json}}};

template <class Target, class Choice, std::size_t N>
void add_choice(CLI::App& command, const std::string& flag, Target& target,
                const Words<Choice, N>& choices, const std::string& help) {
  std::array<std::string_view, N> words;
  std::ranges::transform(choices, words.begin(), [](const auto& choice) { return choice.first; });
  const auto set = [flag, words, &target, &choices](const std::string& given) {
    const auto found = std::ranges::find(words, given);
    if (found == words.end()) {
      throw UsageError(
          fmt::format("{} is one of {}, not '{}'.", flag, fmt::join(words, ", "), given));
    }
    target = choices[found - words.begin()].second;
  };
  command.add_option_function<std::string>(flag, set, help)
      ->type_name(fmt::to_string(fmt::join(words, "|")));
}

void add_expression_options(CLI::App& command, Request& request) {
  command.add_option("expression", request.expression, "Such as 'solve(A, b)', in quotes")
      ->type_name("")
      ->required();
  command.add_option("inputs", request.inputs, "NAME=FILE or NAME=NUMBER; - is standard input")
      ->type_name("");
  add_choice(command, "--precision", request.precision, precision_words, "Default: double");

  SolveOptions& solver = request.solve_options;
  add_choice(command, "--method", solver.method, detail::text::method_words,
             "For every solve. Default: automatic");
  add_choice(command, "--preconditioner", solver.preconditioner, detail::text::preconditioner_words,
             "Default: automatic");
  command.add_option_function<double>(
      "--tolerance", [&solver](double tolerance) { solver.tolerance = tolerance; },
      "Relative residual. Default: 1e-10, or 1e-5 in single");
  command.add_option_function<std::int64_t>(
      "--max-iterations", [&solver](std::int64_t count) { solver.max_iterations = count; },
      "Limit for an iterative method");
  command.footer(expression_help());
}

/// In reverse, as CLI11 takes them. A blank keeps an expression such as -A*x from being an option.
std::vector<std::string> prepare_arguments(int argc, const char* const* argv) {
  std::vector<std::string> arguments(argv + std::min(argc, 1), argv + argc);
  std::string_view previous;
  for (std::string& argument : arguments) {
    const bool one_dash = argument.size() > 1 && argument[0] == '-' && argument[1] != '-';
    const bool is_value = previous == "-o" || (previous.starts_with("--") && previous != "--" &&
                                               previous.find('=') == std::string_view::npos);
    if (one_dash && !is_value && argument != "-o" && argument != "-h") argument.insert(0, 1, ' ');
    previous = argument;
  }
  std::ranges::reverse(arguments);
  return arguments;
}

void remove_added_blank(std::string& argument) {
  if (argument.starts_with(" -")) argument.erase(0, 1);
}

}  // namespace

std::optional<Request> parse_request(int argc, const char* const* argv) {
  Request request;
  CLI::App app("Sparse linear algebra on Matrix Market files, on the GPU if there is one.",
               "lazysparse");
  app.set_version_flag("--version", "lazysparse " LAZYSPARSE_VERSION, "Print the version");
  app.require_subcommand(0, 1);

  CLI::App& eval = *app.add_subcommand("eval", "Compute an expression, as Matrix Market");
  add_expression_options(eval, request);
  eval.add_option("-o,--output", request.output, "Write here, not to standard output")
      ->type_name("FILE");
  add_choice(eval, "--device", request.device, device_words,
             "Default: LAZYSPARSE_DEVICE, else the GPU if one works");

  CLI::App& explain = *app.add_subcommand("explain", "Show the plan of an expression");
  add_expression_options(explain, request);
  add_choice(explain, "--target", request.target, device_words,
             "Plan for this device, present or not");
  add_choice(explain, "--format", request.format, format_words, "Default: text");

  CLI::App& info = *app.add_subcommand("info", "Describe a matrix: shape, symmetry and pattern");
  info.add_option("files", request.inputs, "Matrix Market files; - is standard input")
      ->type_name("")
      ->required();
  app.footer(general_help());  // last, since commands would inherit it

  try {
    app.parse(prepare_arguments(argc, argv));
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    if (!app.get_subcommands().empty()) throw UsageError(error.what());
  }
  if (app.get_subcommands().empty()) {
    throw UsageError("the first argument is a command: eval, explain or info.");
  }
  if (explain.parsed()) request.command = Command::explain;
  if (info.parsed()) request.command = Command::info;
  remove_added_blank(request.expression);
  std::ranges::for_each(request.inputs, remove_added_blank);
  return request;
}

}  // namespace lazysparse::cli
