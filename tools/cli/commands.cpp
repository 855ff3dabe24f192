#include "tools/cli/commands.hpp"

#include <fmt/format.h>

#include <iostream>
#include <lazysparse/explain.hpp>
#include <lazysparse/matrix_market.hpp>

#include "tools/cli/info.hpp"
#include "tools/cli/inputs.hpp"

namespace lazysparse::cli {
namespace {

namespace text = detail::text;
namespace untyped = detail::untyped;

void print(std::string_view result) {
  std::cout << result << (result.ends_with('\n') ? "" : "\n") << std::flush;
  if (!std::cout) throw Error("cannot write to standard output.");
}

/// So that a slip in the path shows before a long solve, not after it.
void check_output_folder(const std::filesystem::path& output) {
  const std::filesystem::path folder = output.parent_path();
  if (!folder.empty() && !std::filesystem::is_directory(folder)) {
    throw InputError(fmt::format("cannot write '{}': there is no folder '{}'.", output.string(),
                                 folder.string()));
  }
}

Context context_for(std::optional<Device> device) {
  if (!device) return Context::current();
  return device == Device::cuda ? Context::cuda() : Context::cpu();
}

void run_eval(const Request& request) {
  const text::Formula formula = text::parse(request.expression);
  check_output_folder(request.output);
  const ContextScope context(context_for(request.device));
  const untyped::Term result = text::build(formula, load_scope(request, formula));
  if (request.output == standard_stream) {
    untyped::write_matrix_market(std::cout, result);
  } else {
    untyped::write_matrix_market(request.output, result);
  }
  if (Context::current().statistics().solves_limited_by_rounding > 0) {
    std::cerr << "lazysparse: note: rounding put the default tolerance out of reach. The solution "
                 "has a small backward error instead.\n";
  }
}

void run_explain(const Request& request) {
  const text::Formula formula = text::parse(request.expression);
  const untyped::Term result = text::build(formula, load_scope(request, formula));
  const Explanation plan = untyped::explain({result}, {.target = request.target});
  print(request.format == PlanFormat::json ? plan.json() : plan.text());
}

void run_info(const Request& request) {
  std::string separator;
  for (const std::string& file : request.inputs) {
    print(separator + describe_matrix(read_input<double>(file)));
    separator = "\n";
  }
}

}  // namespace

void run(const Request& request) {
  switch (request.command) {
    case Command::eval: return run_eval(request);
    case Command::explain: return run_explain(request);
    case Command::info: return run_info(request);
  }
}

}  // namespace lazysparse::cli
