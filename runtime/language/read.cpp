// Brings the values and the pattern of a term to the host.
#include <cstring>

#include "runtime/language/internal_terms.hpp"
#include "runtime/language/transfer.hpp"

namespace lazysparse::detail {
namespace {

void download_indices(Engine& engine, const Pattern& pattern, const Buffer& buffer,
                      std::int64_t size, std::vector<std::int64_t>& indices) {
  if (pattern.is_wide()) {
    indices.resize(size);
    return download(engine, indices.data(), buffer.data(), size * size_of(Element::i64));
  }
  std::vector<std::int32_t> narrow(size);
  download(engine, narrow.data(), buffer.data(), size * size_of(Element::i32));
  indices.assign(narrow.begin(), narrow.end());
}

}  // namespace

namespace untyped {

void read_values(const Term& term, void* destination) {
  const Term ready = with_result(term);
  const Value& value = ready.node()->results.front();
  if (value.on_host) {
    std::memcpy(destination, value.on_host->data(), size_of(term.element()));
    return;
  }
  const ArrayRef& items = value.values->items;
  download(*ready.node()->engine, destination, items.data, items.bytes());
}

void read_pattern(const Term& matrix, std::vector<std::int64_t>& offsets,
                  std::vector<std::int64_t>& columns) {
  const Term ready = with_result(matrix);
  const Pattern& pattern = *ready.node()->results.front().pattern;
  Engine& engine = *ready.node()->engine;
  download_indices(engine, pattern, pattern.offsets, pattern.rows + 1, offsets);
  download_indices(engine, pattern, pattern.columns, pattern.entries, columns);
}

}  // namespace untyped
}  // namespace lazysparse::detail
