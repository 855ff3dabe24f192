#include "runtime/execution/artefact_cache.hpp"

#include <algorithm>
#include <utility>

namespace lazysparse::detail {
namespace {

/// Small results cost the host more than the device, so their number is bounded too.
constexpr std::size_t most_entries = 8192;

constexpr std::size_t most_replaced = 256;
/// Scalars that take turns, such as shifts, are few. A long sweep is not worth keeping.
constexpr std::ptrdiff_t most_replaced_in_family = 8;

Digest family_of(const ArtefactKey& key) {
  Digest digest = key.recipe;
  for (const Datum* source : key.sources) digest.add(source->id());
  return digest;
}

Digest with_parameters(Digest family, const ArtefactKey& key) {
  family.add(key.parameters.low);
  family.add(key.parameters.high);
  return family;
}

}  // namespace

ArtefactCache::Results ArtefactCache::find(const ArtefactKey& key) {
  const Digest family = family_of(key);
  const Digest whole = with_parameters(family, key);
  if (const auto found = by_key_.find(whole); found != by_key_.end()) {
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->results;
  }
  // Now, so that the memory of the old result serves the new one.
  if (std::ranges::find(replaced_, whole, &Replaced::key) == replaced_.end())
    replace_in_family(family);
  return {};
}

ArtefactCache::Results ArtefactCache::peek(const ArtefactKey& key) const {
  const auto found = by_key_.find(with_parameters(family_of(key), key));
  return found == by_key_.end() ? Results{} : found->second->results;
}

void ArtefactCache::replace_in_family(const Digest& family) {
  const auto old = replaceable_.find(family);
  if (old == replaceable_.end()) return;
  if (replaced_.size() == most_replaced) replaced_.pop_front();
  if (std::ranges::count(replaced_, family, &Replaced::family) == most_replaced_in_family) {
    replaced_.erase(std::ranges::find(replaced_, family, &Replaced::family));
  }
  replaced_.push_back({old->second->key, family});
  erase(old->second);
  sweep();
}

void ArtefactCache::insert(const ArtefactKey& key, Results results) {
  const Digest family = family_of(key);
  Entry entry{with_parameters(family, key), family, {}, std::move(results)};
  for (const DatumPtr& result : entry.results) entry.bytes += result->bytes();
  if (const auto old = by_key_.find(entry.key); old != by_key_.end()) erase(old->second);
  if (entry.bytes > most_bytes_) return;
  const bool has_come_back =
      std::erase_if(replaced_, [&](const Replaced& old) { return old.key == entry.key; }) > 0;
  if (!has_come_back) replace_in_family(family);

  entry.sources.reserve(key.sources.size());  // so that no link is made and then lost
  const auto position = entries_.insert(entries_.begin(), std::move(entry));
  bytes_ += position->bytes;
  try {
    by_key_.emplace(position->key, position);
    if (!has_come_back) replaceable_.emplace(family, position);
    for (const Datum* source : key.sources) {
      source->report_death_to(obituaries_);
      position->sources.push_back(by_source_.emplace(source->id(), position));
    }
  } catch (...) {
    erase(position);
    throw;
  }
  for (; bytes_ > most_bytes_ || entries_.size() > most_entries; ++evictions_) {
    erase(std::prev(entries_.end()));
  }
}

void ArtefactCache::insert_values(const ArtefactKey& key, Results results) {
  if (intermediates_ != nullptr)
    intermediates_->keys_.push_back(with_parameters(family_of(key), key));
  insert(key, std::move(results));
}

ArtefactCache::Intermediates::~Intermediates() {
  cache_.intermediates_ = outer_;
  for (const Digest& key : keys_) {
    if (const auto found = cache_.by_key_.find(key); found != cache_.by_key_.end())
      cache_.erase(found->second);
  }
}

void ArtefactCache::erase(Position entry) {
  for (const auto link : entry->sources) by_source_.erase(link);
  by_key_.erase(entry->key);
  const auto latest = replaceable_.find(entry->family);
  if (latest != replaceable_.end() && latest->second == entry) replaceable_.erase(latest);
  bytes_ -= entry->bytes;
  entries_.erase(entry);
}

void ArtefactCache::sweep() {
  // Dropping an entry can end the sources of others.
  for (auto dead = obituaries_->take(); !dead.empty(); dead = obituaries_->take()) {
    for (const std::uint64_t id : dead) {
      for (auto link = by_source_.find(id); link != by_source_.end(); link = by_source_.find(id)) {
        erase(link->second);
      }
    }
  }
}

void ArtefactCache::clear() {
  while (!entries_.empty()) erase(entries_.begin());
}

}  // namespace lazysparse::detail
