#include "runtime/text/build.hpp"

#include <algorithm>
#include <lazysparse/errors.hpp>
#include <utility>

#include "runtime/text/lookup.hpp"
#include "runtime/text/solve_options.hpp"

namespace lazysparse::detail::text {
namespace {

using Kind = Syntax::Kind;

// Recursive, as deep as max_nesting allows.
class Builder {
 public:
  Builder(std::string_view source, const Scope& scope) : source_(source), scope_(&scope) {}

  Argument visit(const Syntax& syntax) {
    switch (syntax.kind) {
      case Kind::number: return {.place = syntax.place, .value = syntax.number};
      case Kind::name: return {.place = syntax.place, .value = input(syntax)};
      case Kind::list: return {.place = syntax.place, .items = visit_children(syntax)};
      case Kind::option: return visit_option(syntax);
      case Kind::chain: return visit_chain(syntax);
      default: return visit_call(syntax);
    }
  }

 private:
  std::vector<Argument> visit_children(const Syntax& syntax) {
    std::vector<Argument> arguments;
    arguments.reserve(syntax.children.size());
    for (const Syntax& child : syntax.children) arguments.push_back(visit(child));
    return arguments;
  }

  Argument visit_option(const Syntax& option) {
    const Syntax& setting = option.children.front();
    const bool plain_word = setting.kind == Kind::name && !takes_an_array(option.word) &&
                            !scope_->values.contains(setting.word);
    Argument result{.place = option.place, .option = &option};
    result.items.push_back(plain_word ? Argument{.place = setting.place} : visit(setting));
    return result;
  }

  Argument visit_call(const Syntax& call) {
    const Operation& operation = find_operation(call, call.children.size(), *scope_);
    return {.place = call.place, .value = run(operation, call, visit_children(call))};
  }

  Argument visit_chain(const Syntax& chain) {
    Argument left = visit(chain.children.front());
    for (const Syntax& link : std::span(chain.children).subspan(1)) {
      const Place place{left.place.begin, link.place.end};
      std::vector<Argument> operands;
      operands.push_back(std::move(left));
      operands.push_back(visit(link.children.front()));
      left = {.place = place,
              .value = run(find_operation(link, 2, *scope_), link, std::move(operands))};
    }
    left.place = chain.place;
    return left;
  }

  [[nodiscard]] Value run(const Operation& operation, const Syntax& syntax,
                          std::vector<Argument> arguments) const {
    const Place place = syntax.word_place;
    try {
      return operation.build(Call(syntax.word, place, std::move(arguments), syntax.type, *scope_));
    } catch (const ShapeError& error) {
      throw ShapeError(point_at(source_, place, error.what()));
    } catch (const InputError& error) {
      throw InputError(point_at(source_, place, error.what()));
    }
  }

  /// Named once, so that every use of an input is the same node.
  Value input(const Syntax& name) {
    if (const auto found = named_.find(name.word); found != named_.end()) return found->second;
    const auto given = scope_->values.find(name.word);
    if (given == scope_->values.end()) reject_name(name, *scope_);
    Value value = given->second;
    if (auto* number = std::get_if<Literal>(&value)) {
      number->name = name.word;
    } else {
      value = untyped::named(std::get<Term>(value), name.word);
    }
    named_.emplace(name.word, value);
    return value;
  }

  std::string_view source_;
  const Scope* scope_;
  std::map<std::string_view, Value> named_;
};

bool is_arithmetic(const Syntax& syntax) {
  const std::string_view word = syntax.word;
  const bool allowed = syntax.kind == Kind::number || syntax.kind == Kind::chain || word == "+" ||
                       word == "-" || word == "*" || word == "/";
  return allowed && std::ranges::all_of(syntax.children, is_arithmetic);
}

void check_words_in(const Syntax& syntax, const Scope& scope) {
  if (syntax.kind == Kind::option && syntax.children.front().kind == Kind::name &&
      !takes_an_array(syntax.word))
    return;
  if (syntax.kind == Kind::name && !scope.values.contains(syntax.word)) reject_name(syntax, scope);
  if (syntax.kind == Kind::call) {
    static_cast<void>(find_operation(syntax, syntax.children.size(), scope));
  }
  for (const Syntax& child : syntax.children) check_words_in(child, scope);
}

bool has_call(const Syntax& syntax, std::string_view function) {
  return (syntax.kind == Kind::call && syntax.word == function) ||
         std::ranges::any_of(syntax.children,
                             [&](const Syntax& child) { return has_call(child, function); });
}

template <class Action>
auto with_carets(const Formula& formula, const Action& action) {
  try {
    return action();
  } catch (const Mistake& mistake) {
    throw InputError(point_at(formula.source, mistake.place(), mistake.what()));
  }
}

}  // namespace

Term build(const Formula& formula, const Scope& scope) {
  return with_carets(formula, [&] {
    std::vector<Argument> root;
    root.push_back(Builder(formula.source, scope).visit(formula.root));
    const Call result("the expression", formula.root.place, std::move(root), {}, scope);
    const Value value = result.value(0);
    // A count such as A.nnz() would lose digits in single precision.
    const auto* number = std::get_if<Literal>(&value);
    const bool whole = number != nullptr && number->whole;
    return to_term(value, whole ? Element::f64 : value_element(value, scope.element));
  });
}

void check_words(const Formula& formula, const Scope& scope) {
  with_carets(formula, [&] { check_words_in(formula.root, scope); });
}

bool calls(const Formula& formula, std::string_view function) {
  return has_call(formula.root, function);
}

void set_option(Scope& scope, std::string_view name, const Formula& formula) {
  with_carets(formula, [&] {
    std::vector<Argument> setting;
    setting.push_back(Builder(formula.source, scope).visit(formula.root));
    set_for_both(scope, formula.root,
                 Call(name, formula.root.place, std::move(setting), {}, scope));
  });
}

std::optional<Literal> number_in(std::string_view source) {
  try {
    const Formula formula = parse(source);
    if (!is_arithmetic(formula.root)) return std::nullopt;
    const Scope scope;
    const auto value = Builder(source, scope).visit(formula.root).value;
    return value ? std::optional(std::get<Literal>(*value)) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace lazysparse::detail::text
