// The element types of kernels. Like every header here it is shared by the host compilers, nvcc and
// NVRTC, and NVRTC has no standard library.
#pragma once

#include <lazysparse/detail/vocabulary.hpp>

#ifndef __CUDACC_RTC__
#include <cmath>
#endif

#ifdef __CUDACC__
#define LAZYSPARSE_PORTABLE __host__ __device__ __forceinline__
#else
#define LAZYSPARSE_PORTABLE [[gnu::always_inline]] inline
#endif

namespace lazysparse::detail::math {

#ifndef __CUDACC_RTC__
using std::atan2, std::copysign, std::cos, std::cosh, std::exp, std::fabs, std::fmod, std::hypot,
    std::log, std::pow, std::sin, std::sinh, std::sqrt;
#endif

/// Laid out like std::complex, and aligned so that a GPU loads it in one access.
template <class R>
struct alignas(2 * sizeof(R)) Complex {
  R re;
  R im;
};

template <class T, Element E, class RealPart = T>
struct Traits {
  using Type = T;
  using Real = RealPart;
  static constexpr Element element = E;
};

// clang-format off
template <class T> struct TraitsOf;
template <> struct TraitsOf<float> : Traits<float, Element::f32> {};
template <> struct TraitsOf<double> : Traits<double, Element::f64> {};
template <> struct TraitsOf<Complex<float>> : Traits<Complex<float>, Element::c64, float> {};
template <> struct TraitsOf<Complex<double>> : Traits<Complex<double>, Element::c128, double> {};
template <> struct TraitsOf<bool> : Traits<bool, Element::boolean> {};
template <> struct TraitsOf<int> : Traits<int, Element::i32> {};
template <> struct TraitsOf<long> : Traits<long, Element::i64> {};
template <> struct TraitsOf<long long> : Traits<long long, Element::i64> {};

template <Element E> struct TraitsFor;
template <> struct TraitsFor<Element::f32> : TraitsOf<float> {};
template <> struct TraitsFor<Element::f64> : TraitsOf<double> {};
template <> struct TraitsFor<Element::c64> : TraitsOf<Complex<float>> {};
template <> struct TraitsFor<Element::c128> : TraitsOf<Complex<double>> {};
template <> struct TraitsFor<Element::boolean> : TraitsOf<bool> {};
template <> struct TraitsFor<Element::i32> : TraitsOf<int> {};
template <> struct TraitsFor<Element::i64> : TraitsOf<long long> {};
// clang-format on

template <Element E>
using TypeOf = typename TraitsFor<E>::Type;
template <class T>
using RealOf = typename TraitsOf<T>::Real;

template <class T>
constexpr Element element_of = TraitsOf<T>::element;
template <class T>
constexpr bool is_real = element_of<T> == Element::f32 || element_of<T> == Element::f64;
template <class T>
constexpr bool is_complex = element_of<T> == Element::c64 || element_of<T> == Element::c128;
template <class T>
constexpr bool is_integer = element_of<T> == Element::i32 || element_of<T> == Element::i64;

LAZYSPARSE_PORTABLE double infinity() {
#ifdef __CUDA_ARCH__
  return __longlong_as_double(0x7ff0000000000000);
#else
  return __builtin_huge_val();
#endif
}

template <class R>
LAZYSPARSE_PORTABLE bool is_nan(R x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}

template <class R>
LAZYSPARSE_PORTABLE bool is_infinite(R x) {
  return fabs(x) == static_cast<R>(infinity());
}

}  // namespace lazysparse::detail::math
