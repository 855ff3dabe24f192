#include "tools/cli/request.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <filesystem>

#include "tools/cli/choices.hpp"
#include "tools/cli/help.hpp"
#include "tools/cli/solver_flags.hpp"

namespace lazysparse::cli {
namespace {

constexpr Words<Device, 2> device_words{{{"cpu", Device::cpu}, {"cuda", Device::cuda}}};
constexpr Words<Precision, 2> precision_words{
    {{"single", Precision::single}, {"double", Precision::full}}};
constexpr Words<PlanFormat, 4> format_words{{{"text", PlanFormat::text},
                                             {"json", PlanFormat::json},
                                             {"dot", PlanFormat::dot},
                                             {"html", PlanFormat::html}}};

void add_expression_options(CLI::App& command, Request& request) {
  command.add_option("expression", request.expression, "Such as 'solve(A, b)', in quotes")
      ->type_name("")
      ->required();
  command.add_option("inputs", request.inputs, "NAME=FILE or NAME=NUMBER; - is standard input")
      ->type_name("");
  add_choice(command, "--precision", request.precision, precision_words, "Default: double");
  command.add_option("-o,--output", request.output, "Write here, not to standard output")
      ->type_name("FILE");
  add_solver_flags(command, request.solver);
  command.footer(expression_help());
}

bool takes_value(const CLI::App& app, const std::string& flag) {
  return std::ranges::any_of(app.get_subcommands({}), [&](const CLI::App* command) {
    const CLI::Option* option = command->get_option_no_throw(flag);
    return flag.starts_with('-') && option != nullptr && option->get_items_expected_max() > 0;
  });
}

/// In reverse, as CLI11 takes them. A blank keeps an expression such as -A*x from being an option.
std::vector<std::string> prepare_arguments(const CLI::App& app, int argc, const char* const* argv) {
  std::vector<std::string> arguments(argv + std::min(argc, 1), argv + argc);
  bool is_value = false;
  for (std::string& argument : arguments) {
    const bool one_dash = argument.size() > 1 && argument[0] == '-' && argument[1] != '-';
    if (one_dash && !is_value && argument != "-o" && argument != "-h") argument.insert(0, 1, ' ');
    is_value = !is_value && takes_value(app, argument);
  }
  std::ranges::reverse(arguments);
  return arguments;
}

[[noreturn]] void reject_extra(const CLI::App& command, const std::string& extra) {
  std::vector<std::string> flags;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
  }
  const std::string flag = extra.substr(0, extra.find('='));
  throw UsageError(fmt::format("{} has no option {}.{}", command.get_name(), flag,
                               detail::text::suggestion(flag, {flags.begin(), flags.end()})));
}

PlanFormat format_for(const std::filesystem::path& output) {
  if (output.extension() == ".gz") return format_for(output.stem());
  if (output.extension() == ".htm") return PlanFormat::html;
  if (output.extension() == ".gv") return PlanFormat::dot;
  for (const auto& [word, format] : format_words) {
    if (output.extension() == fmt::format(".{}", word)) return format;
  }
  return PlanFormat::text;
}

void remove_added_blank(std::string& argument) {
  if (argument.starts_with(" -")) argument.erase(0, 1);
}

}  // namespace

std::optional<Request> parse_request(int argc, const char* const* argv) {
  Request request;
  std::optional<PlanFormat> format;
  CLI::App app("Sparse linear algebra on Matrix Market files, on the GPU if there is one.",
               "lazysparse");
  app.set_version_flag("--version", "lazysparse " LAZYSPARSE_VERSION, "Print the version");
  app.require_subcommand(0, 1);

  CLI::App& eval = *app.add_subcommand("eval", "Compute an expression, as Matrix Market");
  add_expression_options(eval, request);
  add_choice(eval, "--device", request.device, device_words,
             "Default: LAZYSPARSE_DEVICE, else the GPU if one works");

  CLI::App& explain = *app.add_subcommand("explain", "Show the plan of an expression");
  add_expression_options(explain, request);
  add_choice(explain, "--target,--device", request.device, device_words,
             "Plan for this device, which only --profile needs to be present");
  add_choice(explain, "--format", format, format_words,
             "Default: by the ending of the output file, else text");
  explain.add_flag("--profile", request.profile, "Run it, and add times, sizes and residuals");
  explain.add_flag("--passes", request.passes, "Add the graph after each pass of the planner");
  explain.add_flag("--kernel-sources", request.kernel_sources, "Add the generated CUDA source");
  explain.add_flag("--repeated", request.repeated, "The plan from the third run on")
      ->excludes("--profile");

  CLI::App& info = *app.add_subcommand("info", "Describe a matrix: shape, symmetry and pattern");
  info.add_option("files", request.inputs,
                  "Matrix Market files, gzipped or not; - is standard input")
      ->type_name("")
      ->required();
  app.footer(general_help());  // last, since commands would inherit it

  try {
    app.parse(prepare_arguments(app, argc, argv));
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    for (const CLI::App* command : app.get_subcommands()) {
      for (const std::string& extra : command->remaining()) {
        if (extra.size() > 2 && extra.starts_with("--")) reject_extra(*command, extra);
      }
      throw UsageError(error.what());
    }
  }
  if (app.get_subcommands().empty()) {
    throw UsageError(
        "the first argument is a command: eval, explain or info." +
        detail::text::suggestion(argc > 1 ? argv[1] : "", {"eval", "explain", "info"}));
  }
  request.format = format.value_or(format_for(request.output));
  if (explain.parsed()) request.command = Command::explain;
  if (info.parsed()) request.command = Command::info;
  remove_added_blank(request.expression);
  std::ranges::for_each(request.inputs, remove_added_blank);
  return request;
}

}  // namespace lazysparse::cli
