#pragma once

#include <array>
#include <complex>
#include <optional>

#include "compiler/digest.hpp"
#include "runtime/memory/storage.hpp"

namespace lazysparse::detail {

/// The bytes of one item of any element type, padded with zeros.
using HostScalar = std::array<double, 2>;

[[nodiscard]] HostScalar host_scalar(Element element, std::complex<double> number);
[[nodiscard]] HostScalar host_scalar(Element element, std::int64_t integer);
[[nodiscard]] std::complex<double> number_in(const HostScalar& scalar, Element element);
void add_to(Digest& digest, const HostScalar& scalar);

/// What an expression gave. A scalar from the host has no array.
struct Value {
  ArrayPtr values = {};
  /// Of a sparse matrix; always interned.
  PatternPtr pattern = {};
  std::optional<HostScalar> on_host = {};
};

}  // namespace lazysparse::detail
