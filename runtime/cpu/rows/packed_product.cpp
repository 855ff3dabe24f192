// The product of a packed matrix with a vector, on a block of rows.
#include <cstring>

#include "runtime/cpu/instruction_set.hpp"
#include "runtime/cpu/row_sums.hpp"
#include "runtime/cpu/rows/slices.hpp"

namespace lazysparse::detail::cpu {
namespace {

/// The compiler's vector type for 32 bytes of real numbers.
template <class R>
struct Wide {
  using Type [[gnu::vector_size(32)]] = R;
};

/// One core cannot keep enough loads in flight by itself. The address need not be valid.
[[gnu::always_inline]] inline void prefetch_ahead(const void* stream) {
  constexpr std::uintptr_t bytes = 1024;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its array
  __builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(stream) + bytes));
}

/// sums[lane] = the sum over k of values[k][lane] * item(k, lane).
template <class T, class Item>
[[gnu::always_inline]] inline void sum_lanes(T* sums, const T* values, int width, Item item) {
  if constexpr (math::is_real<T>) {
    using Vector = typename Wide<T>::Type;
    constexpr int size = sizeof(Vector) / sizeof(T);
    Vector totals[slice_rows / size] = {};  // NOLINT(modernize-avoid-c-arrays): keeps the attribute
    for (int k = 0; k < width; ++k, values += slice_rows) {
      prefetch_ahead(values);
      for (int part = 0; part < slice_rows / size; ++part) {
        Vector entries;
        std::memcpy(&entries, values + part * size, sizeof(Vector));
        [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
          totals[part] += entries * Vector{item(k, part * size + Lane)...};
        }
        (std::make_integer_sequence<int, size>{});
      }
    }
    for (int part = 0; part < slice_rows / size; ++part) {
      std::memcpy(sums + part * size, &totals[part], sizeof(Vector));
    }
  } else {
    std::array<T, slice_rows> totals{};
    for (int k = 0; k < width; ++k, values += slice_rows) {
      for (int lane = 0; lane < slice_rows; ++lane) {
        totals[lane] = add_product(totals[lane], values[lane], item(k, lane));
      }
    }
    std::copy(totals.begin(), totals.end(), sums);
  }
}

/// For a slice that is shifted or interleaved. The three arrays start where the slice does.
template <class T, class Index>
[[gnu::always_inline]] inline void multiply_lanes(T* sums, Slice slice, const T* values,
                                                  const Index* indices, const T* x) {
  if (slice.form == SliceForm::shifted) {
    sum_lanes(sums, values, slice.width, [=](int k, int lane) { return (x + indices[k])[lane]; });
    return;
  }
  sum_lanes(sums, values, slice.width,
            [=](std::int64_t k, int lane) { return x[indices[k * slice_rows + lane]]; });
  const std::int64_t first = std::int64_t{slice.width} * slice_rows;
  for (std::int64_t k = first; k < first + slice.tail; ++k) {
    T& sum = sums[indices[k + slice.tail]];
    sum = add_product(sum, values[k], x[indices[k]]);
  }
}

/// For a slice that is stored by rows, or of which only some rows are wanted.
template <class T, class Index>
[[gnu::noinline]] void multiply_some_rows(T* sums, Slice slice, const T* values,
                                          const Index* indices, const T* x,
                                          const std::int32_t* offsets, Range rows) {
  if (slice.form == SliceForm::by_rows) {
    sum_rows(sums, offsets, rows, [=, first = std::int64_t{slice.first_value}](std::int64_t k) {
      if constexpr (sizeof(Index) == 4) {
        // Uneven rows defeat branch prediction, and with it the processor's own running ahead.
        __builtin_prefetch(x + indices[k - first + far_lookahead]);
        prefetch_ahead(values + (k - first));
      }
      return values[k - first] * x[indices[k - first]];
    });
  } else {
    std::array<T, slice_rows> all;
    multiply_lanes(all.data(), slice, values, indices, x);
    std::copy_n(all.begin() + rows.begin % slice_rows, rows.size(), sums);
  }
}

/// A run of such slices can be multiplied as one.
bool is_plain_csr(Slice slice) { return slice.form == SliceForm::by_rows && !slice.near; }

template <class T>
void packed_product(const Operation& operation, const Frame& frame) {
  const RowOperand& layout = frame.operand(operation, 0);
  const Slices slices = *static_cast<const Slices*>(layout.data);
  const auto* offsets = static_cast<const std::int32_t*>(layout.offsets);
  const auto* all_values = static_cast<const T*>(frame.operand(operation, 1).data);
  T scalar;
  const T* vector = items_of(frame.operand(operation, 2), scalar);
  T* sums = frame.result<T>(operation);

  for (Range rest = frame.rows; rest.size() > 0;) {
    const std::uint64_t number = static_cast<std::uint64_t>(rest.begin) / slice_rows;
    const Slice slice = slices.headers[number];
    Range rows{rest.begin, std::min<std::int64_t>((number + 1) * slice_rows, rest.end)};
    const auto multiply = [&](const auto* indices, const T* x) {
      const T* values = all_values + slice.first_value;
      if (slice.form != SliceForm::by_rows && rows.size() == slice_rows) {
        multiply_lanes(sums, slice, values, indices, x);
        return;
      }
      while (is_plain_csr(slice) && rows.end < rest.end &&
             is_plain_csr(slices.headers[rows.end / slice_rows])) {
        rows.end = std::min(rows.end + slice_rows, rest.end);
      }
      multiply_some_rows(sums, slice, values, indices, x, offsets, rows);
    };
    slice.near ? multiply(slices.near_indices + slice.first_index, vector + slice.base)
               : multiply(slices.far_indices + slice.first_index, vector);
    sums += rows.size();
    rest.begin = rows.end;
  }
}

}  // namespace

BlockFunction packed_product_function(Element field) {
  return with_field(field, []<class T>(T) { return fastest_version<&packed_product<T>>(); });
}

}  // namespace lazysparse::detail::cpu
