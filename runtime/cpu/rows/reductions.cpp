#include "runtime/cpu/rows/reductions.hpp"

#include <algorithm>

#include "runtime/cpu/dispatch.hpp"
#include "runtime/cpu/instruction_set.hpp"
#include "runtime/kernels/accumulator.hpp"

namespace lazysparse::detail::cpu {
namespace {

/// Reduces the even and the odd terms apart: in complex data, those are the two parts. The lanes
/// fix the order of the sum, so the width of the processor's vectors does not change it.
template <Reduction R, class Term>
[[gnu::always_inline]] inline std::array<double, 2> reduce_lanes(std::int64_t count, Term term) {
  constexpr int lane_count = 16;
  std::array<double, 2> totals{math::empty_part(R), math::empty_part(R)};
  std::int64_t i = 0;
  if (count >= lane_count) {
    std::array<double, lane_count> lanes;
    lanes.fill(math::empty_part(R));
    for (; i + lane_count <= count; i += lane_count) {
#pragma omp simd
      for (int k = 0; k < lane_count; ++k) lanes[k] = math::merge_parts(R, lanes[k], term(i + k));
    }
    for (int k = 0; k < lane_count; ++k) {
      totals[k % 2] = math::merge_parts(R, totals[k % 2], lanes[k]);
    }
  }
  for (; i < count; ++i) totals[i % 2] = math::merge_parts(R, totals[i % 2], term(i));
  return totals;
}

template <Reduction R, class T>
void add_block(const Operation& operation, const Frame& frame) {
  Partial& partial = *frame.result<Partial>(operation);
  const auto* parts = frame.argument<math::RealOf<T>>(operation, 0);
  const std::int64_t count = frame.rows.size() * (math::is_complex<T> ? 2 : 1);
  const auto [even, odd] = reduce_lanes<R>(count, [parts](std::int64_t i) {
    const auto x = static_cast<double>(parts[i]);
    return R == Reduction::norm ? x * x : x;
  });

  if constexpr (R == Reduction::sum && math::is_complex<T>) {
    partial[0] += even;
    partial[1] += odd;
    return;
  }
  const double total = math::merge_parts(R, even, odd);
  if constexpr (R == Reduction::norm && math::Accumulator<R, T>::count > 1) {
    // In this range no square has overflowed, and those that underflowed do not matter.
    if (!(total > 0x1p-800 && total < 0x1p800)) {
      if (std::all_of(parts, parts + count, [](double x) { return x == 0; })) return;
      math::Accumulator<R, double> scaled;
      for (std::int64_t i = 0; i < count; ++i) scaled.add(parts[i]);
      merge_partial(R, partial, std::to_array(scaled.parts));
      return;
    }
  }
  partial[0] = math::merge_parts(R, partial[0], total);
}

template <class T>
void add_products(const Operation& operation, const Frame& frame) {
  const T* a = frame.argument<T>(operation, 0);
  const T* b = frame.argument<T>(operation, 1);
  const auto [even, odd] = reduce_lanes<Reduction::sum>(
      frame.rows.size(), [=](std::int64_t i) { return static_cast<double>(a[i] * b[i]); });
  (*frame.result<Partial>(operation))[0] += even + odd;
}

template <Reduction R, class T>
void write_result(const Partial& total, void* result) {
  math::Accumulator<R, T> accumulator;
  std::copy_n(total.begin(), accumulator.count, accumulator.parts);
  *static_cast<decltype(accumulator.result())*>(result) = accumulator.result();
}

template <Reduction R>
Reducer reducer_of(Element term) {
  return with_element(term, []<class T>(T) -> Reducer {
    if constexpr (math::is_defined(R, math::element_of<T>)) {
      return {fastest_version<&add_block<R, T>>(), write_result<R, T>};
    } else {
      return {};
    }
  });
}

}  // namespace

Reducer reducer_for(Reduction reduction, Element term) {
  switch (reduction) {
    case Reduction::norm: return reducer_of<Reduction::norm>(term);
    case Reduction::min: return reducer_of<Reduction::min>(term);
    case Reduction::max: return reducer_of<Reduction::max>(term);
    default: return reducer_of<Reduction::sum>(term);
  }
}

BlockFunction dot_function(Element real) {
  return real == Element::f32 ? fastest_version<&add_products<float>>()
                              : fastest_version<&add_products<double>>();
}

Partial empty_partial(Reduction reduction) {
  const double part = math::empty_part(reduction);
  return {part, part, part};
}

void merge_partial(Reduction reduction, Partial& total, const Partial& other) {
  for (std::size_t k = 0; k < total.size(); ++k) {
    total[k] = math::merge_parts(reduction, total[k], other[k]);
  }
}

}  // namespace lazysparse::detail::cpu
