#include "runtime/execution/intern_table.hpp"

#include <algorithm>

namespace lazysparse::detail {

PatternPtr InternTable::intern(const PatternPtr& pattern, Origin origin) {
  if (PatternPtr canonical = pattern->canonical.lock()) return canonical;
  const Inspection inspection = backend_.sparse->inspect(*pattern);
  pattern->summary = inspection.summary;
  const auto is_equal = [&](const Datum& datum) {
    const auto* other = dynamic_cast<const Pattern*>(&datum);
    const auto same = [&](const Buffer& a, const Buffer& b, std::int64_t items) {
      return backend_.queue->equal(a.data(), b.data(), items * size_of(pattern->index));
    };
    return other != nullptr && other->rows == pattern->rows && other->cols == pattern->cols &&
           other->entries == pattern->entries &&
           same(other->offsets, pattern->offsets, pattern->rows + 1) &&
           same(other->columns, pattern->columns, pattern->entries);
  };
  Digest digest = inspection.digest;
  for (const std::int64_t size : {pattern->rows, pattern->cols}) digest.add(size);
  auto canonical =
      std::static_pointer_cast<const Pattern>(find_or_add(pattern, digest, origin, is_equal));
  pattern->canonical = canonical;
  return canonical;
}

ArrayPtr InternTable::intern(const ArrayPtr& indices, const Digest& contents) {
  const ArrayRef& items = indices->items;
  return std::static_pointer_cast<const Array>(
      find_or_add(indices, contents, Origin::given, [&](const Datum& datum) {
        const auto* other = dynamic_cast<const Array*>(&datum);
        return other != nullptr && other->items.size == items.size &&
               other->items.element == items.element &&
               backend_.queue->equal(other->items.data, items.data, items.bytes());
      }));
}

std::optional<Digest> InternTable::contents_of(const ArrayPtr& indices) const {
  for (const auto& [digest, known] : known_) {
    if (known.lock() == indices) return digest;
  }
  return std::nullopt;
}

DatumPtr InternTable::find_or_add(const DatumPtr& datum, const Digest& digest, Origin origin,
                                  const std::function<bool(const Datum&)>& is_equal) {
  for (auto [entry, end] = known_.equal_range(digest); entry != end; ++entry) {
    if (DatumPtr other = entry->second.lock(); other && is_equal(*other)) {
      keep(other, origin);
      return other;
    }
  }
  if (known_.size() >= prune_at_) {
    std::erase_if(known_, [](const auto& entry) { return entry.second.expired(); });
    prune_at_ = 2 * known_.size() + 64;
  }
  known_.emplace(digest, datum);
  keep(datum, origin);
  return datum;
}

void InternTable::keep(const DatumPtr& datum, Origin origin) {
  constexpr std::size_t fewest_kept = 4;  // a shortage drops these too
  // A small one stands also for the plans and the pattern work that live as long as it does.
  const auto weight = [](const DatumPtr& item) {
    return std::max<std::int64_t>(item->bytes(), 1 << 20);
  };
  if (passing_ > 0) return;
  auto& [order, positions, bytes] = kept_[static_cast<std::size_t>(origin)];
  if (const auto known = positions.find(datum.get()); known != positions.end()) {
    return order.splice(order.begin(), order, known->second);
  }
  std::list<DatumPtr> added{datum};  // it joins the others only once nothing more can throw
  positions.emplace(datum.get(), added.begin());
  order.splice(order.begin(), added);
  bytes += weight(datum);
  for (; bytes > most_kept_bytes_ && order.size() > fewest_kept; order.pop_back()) {
    bytes -= weight(order.back());
    positions.erase(order.back().get());
  }
}

void InternTable::let_go() { kept_ = {}; }

}  // namespace lazysparse::detail
