#pragma once

#include "tools/cli/request.hpp"

namespace lazysparse::cli {

/// Carries out the request. Only its result goes to standard output; failures are thrown.
void run(const Request& request);

}  // namespace lazysparse::cli
