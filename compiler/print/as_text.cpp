#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include "compiler/print/description.hpp"
#include "compiler/print/printable.hpp"
#include "compiler/print/quantities.hpp"

namespace lazysparse::detail {
namespace {

std::string launch_words(const Quantity& launches) {
  return tilde_of(launches) + counted(launches.value, "launch", "launches");
}

std::string decision_words(const Decision& decision) {
  constexpr std::size_t most_listed = 4;
  const std::vector<std::string>& steps = decision.steps;
  std::string where;
  if (steps.size() > most_listed) {
    where = fmt::format(" ({} steps from {} on)", steps.size(), steps.front());
  } else if (!steps.empty()) {
    where = fmt::format(" (step{} {})", steps.size() == 1 ? "" : "s", fmt::join(steps, ", "));
  }
  return fmt::format("{}{}, instead of {}: {}", decision.choice, where, decision.alternative,
                     decision.reason);
}

std::string heading_words(const StepDescription& step) {
  std::string heading = step.routine;
  if (step.stream != 0) heading += fmt::format(", on stream {}", step.stream);
  if (!step.after.empty()) heading += fmt::format(", after {}", fmt::join(step.after, " and "));
  if (step.cached) return heading + "; cached";
  std::vector<std::string> costs;
  if (step.launches.value > 1) costs.push_back(launch_words(step.launches));
  if (step.bytes_moved.value > 0) costs.push_back("moves " + size_text(step.bytes_moved));
  if (step.workspace_bytes.value > 0)
    costs.push_back("workspace " + size_text(step.workspace_bytes));
  return costs.empty() ? heading : fmt::format("{}; {}", heading, fmt::join(costs, ", "));
}

std::string measured_words(const Measurement& measured) {
  std::string words = seconds_text(measured.seconds);
  if (measured.runs > 1 || measured.sampled) {
    words += fmt::format(" in {}{}, {} each", measured.sampled ? "the first " : "",
                         counted(measured.runs, "run"),
                         seconds_text(measured.seconds / static_cast<double>(measured.runs)));
  }
  if (measured.iterations) words += ", " + counted(*measured.iterations, "iteration");
  if (measured.bytes > 0) words += fmt::format(", {}/s", bytes_text(measured.bytes_per_second()));
  for (const std::string& size : measured.sizes) words += "; " + size;
  return words;
}

/// Evenly spaced points of the first right-hand side, with its last.
std::string history_words(const std::vector<ResidualPoint>& history) {
  constexpr std::ptrdiff_t most_shown = 8;
  const std::ptrdiff_t count = std::ranges::find_if(history,
                                                    [&](const ResidualPoint& point) {
                                                      return point.column != history.front().column;
                                                    }) -
                               history.begin();
  const std::ptrdiff_t shown = std::min(count, most_shown);
  std::vector<std::string> points;
  for (std::ptrdiff_t k = 0; k < shown; ++k) {
    const ResidualPoint& point = history[shown == 1 ? 0 : k * (count - 1) / (shown - 1)];
    points.push_back(fmt::format("{:.1e} at {}", point.residual, point.iterations));
  }
  return fmt::format("residual by iteration: {}", fmt::join(points, ", "));
}

bool has_kind(const std::vector<StepDescription>& steps, std::string_view kind) {
  return std::ranges::any_of(steps, [&](const StepDescription& step) {
    return step.kind == kind || has_kind(step.steps, kind);
  });
}

class TerminalText {
 public:
  explicit TerminalText(const Description& plan) {
    line("", plan.run ? "Profile on " + plan.run->device : "Plan for " + plan.target);
    if (plan.run && plan.run->failure) section("FAILED", {*plan.run->failure});
    section("written", {plan.written.text});
    if (plan.rewritten.text != plan.written.text) section("rewritten", {plan.rewritten.text});
    std::vector<std::string> inputs;
    inputs.reserve(plan.inputs.size());
    for (const InputDescription& input : plan.inputs)
      inputs.push_back(input.name + ": " + input.text);
    section("inputs", inputs);
    add_decisions(plan.decisions);
    out += plan.steps.empty() ? "no steps\n" : "steps\n";
    for (const StepDescription& step : plan.steps) add_step(step, 1);
    section("result", {fmt::format("{}", fmt::join(plan.outputs, ", "))});
    add_totals(plan);
    section("notes", plan.notes);
    for (const PassDescription& pass : plan.passes) add_pass(pass);
    for (const KernelDescription& kernel : plan.kernels) add_kernel(kernel);
  }

  std::string out;

 private:
  static constexpr std::size_t width = 100;

  /// Breaks the text between words, or else inside one. Further lines are indented a little more.
  void line(std::string lead, std::string_view text) {
    constexpr std::size_t longest_lead = 60;
    if (lead.size() > longest_lead) lead.erase(0, lead.size() - longest_lead);
    const std::string indent(lead.size() + 2, ' ');
    do {
      std::size_t length = bytes_that_fit(text, width - lead.size());
      const std::size_t space = length < text.size() ? text.rfind(' ', length) : length;
      if (space != std::string_view::npos && space > 0) length = space;
      out.append(lead).append(text.substr(0, length)) += '\n';
      text.remove_prefix(length);
      if (text.starts_with(' ')) text.remove_prefix(1);
      lead = indent;
    } while (!text.empty());
  }

  void section(std::string_view title, const std::vector<std::string>& lines) {
    for (const std::string& text : lines)
      line(fmt::format("{:<11}", std::exchange(title, "")), text);
  }

  void add_decisions(const std::vector<Decision>& decisions) {
    constexpr std::size_t most_about_expressions = 16;  // more would bury the plan
    std::vector<std::string> lines;
    std::size_t about_expressions = 0;
    for (const Decision& decision : decisions) {
      if (decision.steps.empty() && ++about_expressions > most_about_expressions) continue;
      lines.push_back(decision_words(decision));
    }
    if (lines.size() < decisions.size()) lines.emplace_back("and more, which the JSON lists");
    section("decisions", lines);
  }

  void add_step(const StepDescription& step, std::size_t depth) {
    line(fmt::format("{:{}}{} {:<9}", "", 2 * depth, step.number, step.stage), heading_words(step));
    const std::string indent(2 * depth + step.number.size() + 3, ' ');
    const std::string bullet = indent + "- ";
    for (const std::string& work : step.work) line(indent, work);
    if (!step.purpose.empty() && explained_.insert(step.kind).second) line(bullet, step.purpose);
    if (!step.cached) {
      if (!step.calls.empty()) line(bullet, fmt::format("calls: {}", fmt::join(step.calls, ", ")));
      if (!step.host_waits_for.empty()) line(bullet, "the host waits for " + step.host_waits_for);
    }
    if (step.measured && step.measured->runs > 0) {
      line(indent + "> ", measured_words(*step.measured));
    } else if (step.measured && !step.measured->sizes.empty()) {
      line(indent + "> ", fmt::format("{}", fmt::join(step.measured->sizes, "; ")));
    }
    for (const AttemptDescription& attempt : step.attempts) add_attempt(attempt, indent);
    if (step.attempts.empty()) {
      for (std::size_t k = 0; k < step.ladder.size(); ++k) {
        line(indent + (k == 0 ? "try  " : "or   "), step.ladder[k]);
      }
    }
    for (const std::string& note : step.notes) line(bullet, note);
    add_inner_steps(step, depth + 1);
  }

  void add_attempt(const AttemptDescription& attempt, const std::string& indent) {
    const std::string iterations =
        attempt.iterations > 0 ? "; " + counted(attempt.iterations, "iteration") : "";
    line(indent + "> ", fmt::format("tried {} ({}): {}{}", attempt.method, attempt.reason,
                                    attempt.outcome, iterations));
    if (!attempt.history.empty()) line(indent + "    ", history_words(attempt.history));
  }

  /// A solve may run hundreds of plans, of which few matter.
  void add_inner_steps(const StepDescription& outer, std::size_t depth) {
    constexpr double least_share = 0.03;
    double all_seconds = 0;
    for (const StepDescription& step : outer.steps) {
      if (step.measured) all_seconds += step.measured->seconds;
    }
    std::int64_t minor = 0;
    double minor_seconds = 0;
    for (const StepDescription& step : outer.steps) {
      if (step.kind == "plan" && step.measured &&
          step.measured->seconds < least_share * all_seconds) {
        ++minor;
        minor_seconds += step.measured->seconds;
      } else {
        add_step(step, depth);
      }
    }
    if (minor == 0) return;
    line(std::string(2 * depth, ' '),
         fmt::format("and {} in {}, which the JSON lists", seconds_text(minor_seconds),
                     counted(minor, "shorter plan")));
  }

  void add_totals(const Description& plan) {
    const Totals& totals = plan.totals;
    std::string words =
        fmt::format("{}, {} moved, ", launch_words(totals.launches), size_text(totals.bytes_moved));
    const bool solves = has_kind(plan.steps, "solve");
    if (plan.target.starts_with("cuda")) {
      words += (solves ? "at least " : "") + counted(totals.host_waits, "host wait") + ", ";
    }
    words += fmt::format("workspace {}, peak memory {}", size_text(totals.workspace_bytes),
                         size_text(totals.peak_bytes));
    if (!plan.run && (solves || has_kind(plan.steps, "loop"))) words += "; nested steps count once";
    section("totals", {words});
    if (plan.run) {
      section("measured", {fmt::format("{}, of which {} before the first step; peak memory {}",
                                       seconds_text(plan.run->seconds),
                                       seconds_text(plan.run->planning_seconds),
                                       size_text({plan.run->peak_bytes}))});
    }
    if (plan.steps.empty()) return;
    std::vector<std::string> key{
        "symbolic is cached by pattern, numeric by values; apply always runs; ~ is an estimate"};
    if (solves) {
      key.emplace_back(
          "in a solve, $1 is a result, c1 a number that it sets, and A @ x a row's product");
    }
    if (plan.run) key.emplace_back("> is measured");
    section("key", key);
  }

  void add_pass(const PassDescription& pass) {
    out += '\n';
    line("", fmt::format("After {}, which {}{}", pass.name, pass.purpose,
                         pass.changed ? ":" : ": no change"));
    if (!pass.changed) return;
    for (const std::string& text : pass.lines) add_indented(text);
  }

  void add_kernel(const KernelDescription& kernel) {
    out += '\n';
    line("", fmt::format("Kernel of step {}:", fmt::join(kernel.steps, ", ")));
    for (std::string_view rest = kernel.source; !rest.empty();) {
      const std::size_t end = std::min(rest.find('\n'), rest.size());
      out.append("  ").append(rest.substr(0, end)) += '\n';  // unbroken, so that it compiles
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
  }

  void add_indented(std::string_view text) {
    const std::size_t blanks = std::min(text.find_first_not_of(' '), text.size());
    line(std::string(2 + blanks, ' '), text.substr(blanks));
  }

  /// The kinds of step whose purpose has been given.
  std::set<std::string> explained_;
};

}  // namespace

std::string as_text(const Description& description) { return TerminalText(description).out; }

}  // namespace lazysparse::detail
