#include "tests/conformance/formulas.hpp"

#include <array>
#include <string>

#include "tests/conformance/generator.hpp"

namespace lazysparse::test {
namespace {

struct Shape {
  Index m, k, n, percent_stored;
};

constexpr std::array shapes{
    Shape{37, 11, 5, 20},                      // more rows than one slice holds, some of them empty
    Shape{4, 9, 13, 50},  Shape{6, 6, 6, 35},  // square, where a missed transpose still fits
    Shape{1, 1, 1, 100},  Shape{3, 4, 2, 0},  Shape{0, 3, 2, 50},
    Shape{3, 0, 2, 50},   Shape{2, 3, 0, 50}};

ReferenceOperands draw(const Shape& shape, bool complex) {
  const auto [m, k, n, percent] = shape;
  Generator random(1, complex);
  return {.m = m,
          .k = k,
          .n = n,
          .a = random.sparse(m, k, percent),
          .b = random.sparse(m, k, percent),
          .c = random.sparse(k, n, percent),
          .q = random.sparse(k, k, percent),
          .d = random.dense(m, k),
          .e = random.dense(m, k),
          .f = random.dense(k, n),
          .x = random.vector(k),
          .z = random.vector(k),
          .y = random.vector(m),
          .s = Complex(-2, complex ? 1 : 0),
          .t = Complex(0.5, complex ? 3 : 0)};
}

template <class T>
LibraryOperands<T> upload(const ReferenceOperands& o) {
  return {.m = o.m,
          .k = o.k,
          .n = o.n,
          .a = to_sparse<T>(o.a),
          .b = to_sparse<T>(o.b),
          .c = to_sparse<T>(o.c),
          .q = to_sparse<T>(o.q),
          .d = to_dense<T>(o.d),
          .e = to_dense<T>(o.e),
          .f = to_dense<T>(o.f),
          .x = to_vector<T>(o.x),
          .z = to_vector<T>(o.z),
          .y = to_vector<T>(o.y),
          .s = narrow<T>(o.s.at(0)),
          .t = narrow<T>(o.t.at(0))};
}

/// On a GPU the final form costs a compilation for each element type, so there the types take
/// turns at it, from one line of formulas to the next.
template <class T>
int runs_for(int line) {
  const int turn = (is_complex<T> ? 1 : 0) + (std::is_same_v<Real<T>, double> ? 2 : 0);
  return Context::current().device() == Device::cpu || line % 4 == turn ? runs_to_final_form : 1;
}

}  // namespace

template <class T>
Verdict formula_matches(Reference (*library)(const LibraryOperands<T>&),
                        Reference (*reference)(const ReferenceOperands&), double tolerance,
                        int line) {
  for (const Shape& shape : shapes) {
    const ReferenceOperands host = draw(shape, is_complex<T>);
    // New values each time, or cached matrix results would spare the final form its work.
    const Verdict verdict = matches_on_each_run([&] { return library(upload<T>(host)); },
                                                reference(host), tolerance, runs_for<T>(line));
    if (verdict) continue;
    return Verdict("m = " + std::to_string(shape.m) + ", k = " + std::to_string(shape.k) +
                   ", n = " + std::to_string(shape.n) + ", " + verdict.complaint());
  }
  return Verdict();
}

#define INSTANTIATE_FORMULAS(T)                                                \
  template Verdict formula_matches<T>(Reference(*)(const LibraryOperands<T>&), \
                                      Reference(*)(const ReferenceOperands&), double, int);
INSTANTIATE_FORMULAS(float)
INSTANTIATE_FORMULAS(double)
INSTANTIATE_FORMULAS(std::complex<float>)
INSTANTIATE_FORMULAS(std::complex<double>)

}  // namespace lazysparse::test
