// What --help prints below the options.
#pragma once

#include <string>

namespace lazysparse::cli {

[[nodiscard]] std::string general_help();
[[nodiscard]] std::string expression_help();

}  // namespace lazysparse::cli
