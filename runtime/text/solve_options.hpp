// Solver options by name.
#pragma once

#include <lazysparse/solve_report.hpp>

#include "compiler/solver_names.hpp"
#include "runtime/text/build.hpp"

namespace lazysparse::detail::text {

class Call;

using solvers::method_words;
using solvers::preconditioner_words;

inline constexpr auto property_words = std::to_array<std::pair<std::string_view, Property>>({
    {"none", Property::none},
    {"diagonal", Property::diagonal},
    {"triangular", Property::triangular},
    {"symmetric", Property::symmetric},
    {"hermitian", Property::hermitian},
    {"positive_definite", Property::positive_definite},
});

/// The scope's options, changed by argument k if there is one: {.method = cg, .tolerance = 1e-8}.
[[nodiscard]] SolveOptions solve_options(const Call& call, std::size_t k);

/// Likewise: {.damping = 0.1}.
[[nodiscard]] LstsqOptions lstsq_options(const Call& call, std::size_t k);

/// Sets the option that `setting` is named for to its one argument, which `word` spells.
void set_for_both(Scope& scope, const Syntax& word, const Call& setting);

/// For these, an unknown word is a misspelt name.
[[nodiscard]] bool takes_an_array(std::string_view option);

}  // namespace lazysparse::detail::text
