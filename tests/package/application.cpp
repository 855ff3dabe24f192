// What packaging can break: linking, exceptions that leave the library, and leaked dependencies.
#include <cmath>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <lazysparse/lazysparse.hpp>

#if defined(FMT_VERSION) || defined(EIGEN_WORLD_VERSION) || defined(BOOST_HANA_VERSION) || \
    defined(CUDART_VERSION) || defined(_OPENMP)
#error "A private dependency of lazysparse reached the application"
#endif

namespace ls = lazysparse;

namespace {

ls::Sparse<double> tall_matrix() {
  return ls::Sparse<double>::from_coo(3, 2, {0, 1, 2, 2}, {0, 1, 0, 1}, {1, 1, 1, 1});
}

bool solves_normal_equations() {
  const auto A = tall_matrix();  // transpose(A) * A is [2 1; 1 2]
  const auto x = solve(transpose(A) * A, ls::Vector<double>{4, 5}).to_host();
  return std::hypot(x.at(0) - 1, x.at(1) - 2) < 1e-9;
}

bool errors_keep_their_type() {
  try {
    eval(tall_matrix() * ls::Vector<double>{1, 2, 3});
  } catch (const ls::ShapeError&) {
    return true;
  }
  return false;
}

int fail(const char* reason) {
  std::cerr << reason << '\n';
  return EXIT_FAILURE;
}

}  // namespace

int main() try {
  if (!solves_normal_equations()) return fail("The solution is wrong.");
  if (!errors_keep_their_type()) return fail("A product of the wrong shapes did not throw.");
  std::cout << "lazysparse works on " << ls::Context::current().name() << '\n';
} catch (const std::exception& error) {
  return fail(error.what());
}
