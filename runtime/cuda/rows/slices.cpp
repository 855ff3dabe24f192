#include "runtime/cuda/rows/slices.hpp"

#include "runtime/cuda/rows/slice_kernels.hpp"

namespace lazysparse::detail::cuda {
namespace {

struct SliceLayout final : Opaque {
  [[nodiscard]] std::int64_t bytes() const override { return slices.bytes() + indices.bytes(); }

  Buffer slices;
  Buffer indices;
  /// Padding included.
  std::int64_t stored_values = 0;
};

struct PackedValues final : Opaque {
  [[nodiscard]] std::int64_t bytes() const override { return values.bytes(); }

  Buffer values;
};

NarrowPattern narrow(const Pattern& pattern) {
  return {static_cast<int>(pattern.rows), pattern.offsets.data<int>(), pattern.columns.data<int>()};
}

}  // namespace

OpaquePtr lay_out_slices(Gpu& gpu, Pool& pool, const Pattern& pattern) {
  auto layout = std::make_shared<SliceLayout>();
  if (pattern.rows == 0) return layout;
  const NarrowPattern rows = narrow(pattern);
  layout->slices = pool.allocate(rows.slice_count() * std::int64_t{sizeof(Slice)});
  auto* slices = layout->slices.data<Slice>();

  SliceSizes sizes{};
  const Buffer total = pool.allocate(sizeof(sizes));
  gpu.check(cudaMemsetAsync(total.data(), 0, sizeof(sizes), gpu.stream()), "cudaMemsetAsync");
  gpu.check(place_slices(rows, slices, total.data<SliceSizes>(), gpu.stream()), "placing slices");
  gpu.download(&sizes, total.data(), sizeof(sizes));

  layout->stored_values = std::int64_t{sizes.values} * slice_value_unit;
  layout->indices = pool.allocate(std::int64_t{sizes.indices} * slice_index_unit_bytes);
  gpu.check(write_slice_indices(rows, slices, layout->indices.data(), gpu.stream()),
            "packing indices");
  layout->operand.data = slices;
  layout->operand.offsets = layout->indices.data();
  layout->operand.rows = pattern.rows;
  return layout;
}

OpaquePtr pack_values(Gpu& gpu, Pool& pool, const Opaque& layout, const Pattern& pattern,
                      ArrayRef values) {
  const auto& sliced = static_cast<const SliceLayout&>(layout);
  const std::int64_t value_bytes = size_of(values.element);
  auto packed = std::make_shared<PackedValues>();
  packed->values = pool.allocate(sliced.stored_values * value_bytes);
  packed->operand.data = packed->values.data();
  packed->operand.size = sliced.stored_values;
  if (sliced.stored_values > 0) {
    gpu.check(write_slice_values(narrow(pattern), sliced.slices.data<Slice>(),
                                 sliced.indices.data(), values.data, packed->values.data(),
                                 static_cast<int>(value_bytes), gpu.stream()),
              "packing values");
  }
  return packed;
}

}  // namespace lazysparse::detail::cuda
