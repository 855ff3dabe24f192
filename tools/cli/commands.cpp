#include "tools/cli/commands.hpp"

#include <fmt/format.h>

#include <iostream>
#include <lazysparse/explain.hpp>
#include <lazysparse/matrix_market.hpp>
#include <utility>

#include "compiler/solver_names.hpp"
#include "runtime/io/output_file.hpp"
#include "tools/cli/info.hpp"
#include "tools/cli/inputs.hpp"

namespace lazysparse::cli {
namespace {

namespace text = detail::text;
namespace untyped = detail::untyped;

void print(std::string result, const std::string& output) {
  if (!result.ends_with('\n')) result += '\n';
  if (output != standard_stream) {
    detail::io::write_file(output, [&](const detail::io::Sink& sink) { sink(result); });
  } else if (!(std::cout << result << std::flush)) {
    throw Error("cannot write to standard output.");
  }
}

/// So that a slip in the path shows before a long solve, not after it.
void check_output(const std::filesystem::path& output) {
  namespace fs = std::filesystem;
  if (output == standard_stream) return;
  if (output.empty()) throw UsageError("--output needs the name of a file.");
  const fs::path folder = output.parent_path();
  if (!folder.empty() && !fs::is_directory(folder)) {
    throw InputError(fmt::format("cannot write '{}': there is no folder '{}'.", output.string(),
                                 folder.string()));
  }
  // Opening a pipe would wait for its reader, and closing it would end the reader's input.
  if (!fs::is_other(output)) const detail::io::OutputFile trial(output);
}

text::Formula checked_formula(const Request& request) {
  text::Formula formula = text::parse(request.expression);
  check_request(request, formula);
  check_output(request.output);
  return formula;
}

Context context_for(std::optional<Device> device) {
  if (!device) return Context::current();
  return device == Device::cuda ? Context::cuda() : Context::cpu();
}

ProgressCallback reporter_to(ProgressLine& line) {
  return [&line](const SolveProgress& now) {
    line.show(fmt::format(
        "solving{} by {}{}", now.column > 0 ? fmt::format(" column {}", now.column + 1) : "",
        detail::solvers::words_for(now.method, now.preconditioner),
        now.iterations > 0
            ? fmt::format(": iteration {}, residual {:.1e}", now.iterations, now.residual)
            : ""));
    return true;
  };
}

void run_eval(const Request& request) {
  const text::Formula formula = checked_formula(request);
  ProgressLine progress;
  const ContextScope context(context_for(request.device));
  text::Scope scope = load_scope(request, formula, progress);
  if (progress.active()) {
    scope.solve_options.progress = scope.lstsq_options.progress = reporter_to(progress);
  }
  progress.show("computing");
  const untyped::Term result = text::build(formula, scope);
  untyped::evaluate({result});

  progress.show("writing " + request.output);
  if (request.output == standard_stream || std::filesystem::is_other(request.output)) {
    progress.end();  // the result may reach the same terminal, through a pipe too
  }
  if (request.output == standard_stream) {
    untyped::write_matrix_market(std::cout, result);
  } else {
    untyped::write_matrix_market(request.output, result);
  }
  progress.end();
  if (Context::current().statistics().solves_limited_by_rounding > 0) {
    std::cerr << "lazysparse: note: rounding put the default tolerance out of reach. The solution "
                 "has a small backward error instead.\n";
  }
}

std::string in_format(const Explanation& plan, PlanFormat format) {
  switch (format) {
    case PlanFormat::json: return plan.json();
    case PlanFormat::dot: return plan.dot();
    case PlanFormat::html: return plan.html();
    default: return plan.text();
  }
}

void run_explain(const Request& request) {
  const text::Formula formula = checked_formula(request);
  ProgressLine progress;
  const bool device_is_used = request.profile || request.device == Device::cpu;
  const ContextScope context(context_for(device_is_used ? request.device : std::nullopt));
  const untyped::Term result = text::build(formula, load_scope(request, formula, progress));
  progress.show(request.profile ? "profiling" : "planning");
  const ExplainOptions options{.target = request.device,
                               .passes = request.passes,
                               .kernel_sources = request.kernel_sources,
                               .repeated = request.repeated};
  const Explanation plan =
      request.profile ? untyped::profile({result}, options) : untyped::explain({result}, options);
  const std::string shown = in_format(plan, request.format);
  progress.end();
  print(shown, request.output);
  if (const auto failure = plan.failure()) throw SolveError(*failure);
}

void run_info(const Request& request) {
  std::string separator;
  for (const std::string& file : request.inputs) {
    ProgressLine progress;
    auto matrix = read_input<double>(file, progress);
    progress.show("examining " + matrix.header.source);
    const std::string facts = describe_matrix(std::move(matrix));
    progress.end();
    print(std::exchange(separator, "\n") + facts, standard_stream);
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
