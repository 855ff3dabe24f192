// Running the program that LAZYSPARSE_CLI names.
#pragma once

#include <string>

#include "tests/support/scratch.hpp"

namespace lazysparse::test {

struct Outcome {
  /// -1 if a signal ended it.
  int status = 0;
  std::string out;
  std::string err;
};

/// In the scratch folder. `arguments` are as typed in a shell, and may redirect its streams.
/// `setup` runs first, in the shell that the program then replaces.
Outcome run_program(const Scratch& scratch, const std::string& arguments,
                    const std::string& setup = ":");

}  // namespace lazysparse::test
