#include "runtime/execution/value.hpp"

#include <bit>
#include <cstring>

namespace lazysparse::detail {
namespace {

template <class T>
HostScalar packed(const T& item) {
  HostScalar scalar{};
  std::memcpy(scalar.data(), &item, sizeof item);
  return scalar;
}

template <class T>
T unpacked(const HostScalar& scalar) {
  T item{};
  std::memcpy(&item, scalar.data(), sizeof item);
  return item;
}

}  // namespace

HostScalar host_scalar(Element element, std::complex<double> number) {
  switch (element) {
    case Element::f32: return packed(static_cast<float>(number.real()));
    case Element::f64: return packed(number.real());
    case Element::c64: return packed(std::complex<float>(number));
    case Element::c128: return packed(number);
    case Element::boolean: return packed(number != 0.0);
    default: return packed(static_cast<std::int64_t>(number.real()));
  }
}

HostScalar host_scalar(Element element, std::int64_t integer) {
  if (element == Element::i64) return packed(integer);
  return host_scalar(element, std::complex<double>(static_cast<double>(integer)));
}

std::complex<double> number_in(const HostScalar& scalar, Element element) {
  switch (element) {
    case Element::f32:
    case Element::c64: {
      const auto parts = unpacked<std::array<float, 2>>(scalar);
      return {parts[0], parts[1]};
    }
    case Element::f64:
    case Element::c128: return {scalar[0], scalar[1]};
    case Element::boolean: return unpacked<bool>(scalar) ? 1 : 0;
    default: return static_cast<double>(unpacked<std::int64_t>(scalar));
  }
}

void add_to(Digest& digest, const HostScalar& scalar) {
  for (const auto word : std::bit_cast<std::array<std::uint64_t, 2>>(scalar)) digest.add(word);
}

}  // namespace lazysparse::detail
