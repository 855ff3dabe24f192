// Results that are kept for the next run: patterns, maps, matrix values, packed copies, factors.
#pragma once

#include <cstdint>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/digest.hpp"
#include "runtime/memory/datum.hpp"

namespace lazysparse::detail {

struct ArtefactKey {
  /// What was made. The cache adds the ids of the sources.
  Digest recipe;
  /// The entry goes when one of these dies; the cache does not keep them alive.
  std::vector<const Datum*> sources = {};
  /// Scalars from the host, which never die: so an entry for other ones is replaced, unless those
  /// have been seen to come back.
  Digest parameters = {};
};

class ArtefactCache {
 public:
  using Results = std::vector<DatumPtr>;

  /// For work whose result is cached as a whole: the values that its steps make on the way are
  /// kept only while this lives.
  class Intermediates {
   public:
    explicit Intermediates(ArtefactCache& cache)
        : cache_(cache), outer_(std::exchange(cache.intermediates_, this)) {}
    Intermediates(const Intermediates&) = delete;
    Intermediates& operator=(const Intermediates&) = delete;
    ~Intermediates();

   private:
    friend class ArtefactCache;
    ArtefactCache& cache_;
    Intermediates* outer_;
    std::vector<Digest> keys_;
  };

  /// Beyond `most_bytes`, what was used longest ago goes.
  explicit ArtefactCache(std::int64_t most_bytes) : most_bytes_(most_bytes) {}

  /// Empty if there is no such entry.
  [[nodiscard]] Results find(const ArtefactKey& key);
  /// The same, but it does not count as a use, and makes no room.
  [[nodiscard]] Results peek(const ArtefactKey& key) const;
  void insert(const ArtefactKey& key, Results results);
  /// The same for the values of a numeric step.
  void insert_values(const ArtefactKey& key, Results results);

  /// How many entries have gone for lack of room.
  [[nodiscard]] std::int64_t evictions() const { return evictions_; }

  /// Drops the entries whose sources have died.
  void sweep();
  void clear();

 private:
  struct Entry;
  using Position = std::list<Entry>::iterator;
  using BySource = std::multimap<std::uint64_t, Position>;
  struct Entry {
    Digest key;
    /// The key without the parameters.
    Digest family;
    std::vector<BySource::iterator> sources;
    Results results;
    std::int64_t bytes = 0;
  };

  struct Replaced {
    Digest key;
    Digest family;
  };

  void erase(Position entry);
  void replace_in_family(const Digest& family);

  std::int64_t most_bytes_;
  std::int64_t bytes_ = 0;
  std::int64_t evictions_ = 0;
  Intermediates* intermediates_ = nullptr;
  /// The latest used comes first.
  std::list<Entry> entries_;
  std::unordered_map<Digest, Position, DigestHash> by_key_;
  BySource by_source_;
  /// In each family, the one entry whose parameters have not come back yet.
  std::unordered_map<Digest, Position, DigestHash> replaceable_;
  /// The latest entries that were replaced, oldest first.
  std::deque<Replaced> replaced_;
  std::shared_ptr<Obituaries> obituaries_ = std::make_shared<Obituaries>();
};

}  // namespace lazysparse::detail
