// run_if_device PROGRAM [ARGUMENT...]: lets CTest skip an ordinary program whose device is missing.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <lazysparse/context.hpp>
#include <lazysparse/errors.hpp>

#include "tests/support/environment.hpp"

int main(int argc, char** argv) {
  constexpr int skip_status = 77;
  if (argc < 2) return EXIT_FAILURE;
  const bool may_skip = lazysparse::test::environment("LAZYSPARSE_REQUIRE_GPU").empty();
  try {
    // Only when needed: racecheck can hang in a program if CUDA was started before the exec.
    if (may_skip) lazysparse::Context::current();
  } catch (const lazysparse::DeviceError& error) {
    std::puts(error.what());
    return skip_status;
  }
  execv(argv[1], argv + 1);
  std::perror(argv[1]);
  return EXIT_FAILURE;
}
