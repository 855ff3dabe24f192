// Host memory. Every call is complete when it returns, so there are no streams to order.
#pragma once

#include <optional>

#include "runtime/backend/queue.hpp"
#include "runtime/cpu/team.hpp"

namespace lazysparse::detail::cpu {

class HostQueue final : public Queue {
 public:
  /// Without a limit, the capacity is the machine's physical memory.
  HostQueue(Team team, std::optional<std::int64_t> memory_limit);

  [[nodiscard]] Target target() const override;
  [[nodiscard]] std::string location() const override { return "cpu"; }
  [[nodiscard]] std::string hardware() const override;

  void* allocate(std::int64_t bytes) override;
  void release(void* block) noexcept override;

  void upload(void* to, const void* from, std::int64_t bytes) override { copy(to, from, bytes); }
  void download(void* to, const void* from, std::int64_t bytes) override { copy(to, from, bytes); }
  void copy(void* to, const void* from, std::int64_t bytes) override;
  bool equal(const void* a, const void* b, std::int64_t bytes) override;
  void synchronize() override {}

 private:
  Team team_;
  std::int64_t memory_bytes_;
};

}  // namespace lazysparse::detail::cpu
