#pragma once

#include <functional>

#include "compiler/print/description.hpp"
#include "compiler/program.hpp"

namespace lazysparse::detail {

struct SolveDescription {
  std::vector<std::string> ladder;
  Description first_attempt;
};

/// The runtime knows how a system is solved. It is given a name for each of the system's inputs.
using SolveDescriber =
    std::function<SolveDescription(const SolveSystem&, const std::vector<std::string>&)>;

/// The names of results are `sigil` and a number.
[[nodiscard]] Description describe(const Graph& written, const Graph& rewritten,
                                   const Program& program, char sigil,
                                   const SolveDescriber& describe_solve);

}  // namespace lazysparse::detail
