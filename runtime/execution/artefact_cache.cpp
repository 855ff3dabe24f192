#include "runtime/execution/artefact_cache.hpp"

#include <utility>

namespace lazysparse::detail {
namespace {

/// Small results cost the host more than the device, so their number is bounded too.
constexpr std::size_t most_entries = 8192;

Digest digest_of(const ArtefactKey& key) {
  Digest digest = key.recipe;
  for (const Datum* source : key.sources) digest.add(source->id());
  return digest;
}

}  // namespace

ArtefactCache::Results ArtefactCache::find(const ArtefactKey& key) {
  const auto found = by_key_.find(digest_of(key));
  if (found == by_key_.end()) return {};
  if (found->second->parameters != key.parameters) {
    erase(found->second);  // now, so that its memory serves the result that replaces it
    sweep();
    return {};
  }
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->results;
}

void ArtefactCache::insert(const ArtefactKey& key, Results results) {
  Entry entry{digest_of(key), key.parameters, {}, std::move(results)};
  for (const DatumPtr& result : entry.results) entry.bytes += result->bytes();
  if (const auto old = by_key_.find(entry.key); old != by_key_.end()) erase(old->second);
  if (entry.bytes > most_bytes_) return;

  bytes_ += entry.bytes;
  entries_.push_front(std::move(entry));
  const auto position = entries_.begin();
  by_key_.emplace(position->key, position);
  for (const Datum* source : key.sources) {
    source->report_death_to(obituaries_);
    position->sources.push_back(by_source_.emplace(source->id(), position));
  }
  while (bytes_ > most_bytes_ || entries_.size() > most_entries) erase(std::prev(entries_.end()));
}

void ArtefactCache::erase(Position entry) {
  for (const auto link : entry->sources) by_source_.erase(link);
  by_key_.erase(entry->key);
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
