// The terms of each entry of a sparse product, so that new values need no search.
#pragma once

#include "runtime/kernels/product_terms.hpp"
#include "runtime/memory/storage.hpp"

namespace lazysparse::detail {

struct FactorPattern {
  [[nodiscard]] ListedFactor listed() const {
    return {pattern.offsets.data<int>(), pattern.columns.data<int>(),
            sources == nullptr ? nullptr : sources->columns.data<int>()};
  }

  const Pattern& pattern;
  /// Of a transpose, whose terms then name the values that it was made from. Otherwise null.
  const Pattern* sources = nullptr;
};

struct TermList final : Opaque {
  /// `offsets` starts uninitialised, and has one more item than it needs, for the total.
  TermList(Pool& pool, const Pattern& product)
      : offsets(pool.allocate((product.entries + 2) * std::int64_t{sizeof(int)})) {}

  [[nodiscard]] std::int64_t bytes() const override { return offsets.bytes() + terms.bytes(); }

  /// Its second pass moves each cursor from an entry's start to the next, which leaves `offsets`.
  [[nodiscard]] TermLister lister(const Pattern& product, const FactorPattern& left,
                                  const FactorPattern& right) const {
    return {left.listed(),
            right.listed(),
            product.offsets.data<int>(),
            product.columns.data<int>(),
            offsets.data<int>() + 1,
            count == 0 ? nullptr : terms.data<TermPlaces>()};
  }

  void make_room(Pool& pool, std::int64_t term_count) {
    count = term_count;
    terms = pool.allocate(count * std::int64_t{sizeof(TermPlaces)});
  }

  /// Entry k sums the terms from offsets[k] up to offsets[k + 1].
  Buffer offsets;
  Buffer terms;
  std::int64_t count = 0;
};

}  // namespace lazysparse::detail
