// Whatever a step makes and a cache may hold. It never changes once made, so its id stands for it.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

namespace lazysparse::detail {

/// The ids of watched data that have died, on any thread, since the cache last looked.
class Obituaries {
 public:
  void add(std::uint64_t id) noexcept;
  [[nodiscard]] std::vector<std::uint64_t> take();

 private:
  std::mutex mutex_;
  std::vector<std::uint64_t> ids_;
};

class Datum {
 public:
  Datum();
  Datum(const Datum&) = delete;
  Datum& operator=(const Datum&) = delete;
  virtual ~Datum();

  /// Never used again for another.
  [[nodiscard]] std::uint64_t id() const { return id_; }
  /// Greater than the id of every datum so far, and no greater than that of any to come.
  [[nodiscard]] static std::uint64_t next_id();
  /// What keeping it costs.
  [[nodiscard]] virtual std::int64_t bytes() const = 0;

  void report_death_to(const std::shared_ptr<Obituaries>& obituaries) const {
    obituaries_ = obituaries;
  }

 private:
  std::uint64_t id_;
  mutable std::shared_ptr<Obituaries> obituaries_;
};

using DatumPtr = std::shared_ptr<const Datum>;

}  // namespace lazysparse::detail
