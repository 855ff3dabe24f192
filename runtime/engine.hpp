// What stands behind a Context: a back end, its caches and its counts.
#pragma once

#include <lazysparse/context.hpp>
#include <memory>
#include <mutex>

#include "runtime/backend/backend.hpp"
#include "runtime/backend/quiet_arithmetic.hpp"
#include "runtime/execution/artefact_cache.hpp"
#include "runtime/execution/callers_graphs.hpp"
#include "runtime/execution/intern_table.hpp"

namespace lazysparse::detail {

class PlanCache;

/// Its members are used only under an EngineLock. Its caches must hold no Node, since nodes keep
/// their engine alive.
class Engine : public std::enable_shared_from_this<Engine> {
 public:
  explicit Engine(Backend device_backend);
  ~Engine();

  /// Drops what only takes memory: all that is cached, except plans.
  void drop_artefacts();
  /// Drops those whose sources have died.
  void sweep_artefacts();
  void clear_caches();
  /// The number of the caller's capture of the stream, or 0. It takes the lock by itself.
  [[nodiscard]] std::uint64_t capture();

  Backend backend;
  const Target target;
  ArtefactCache artefacts;
  InternTable interned;
  std::unique_ptr<PlanCache> plans;
  CallersGraphs callers_graphs;
  /// The pool and the row kernels keep their own.
  Statistics counts;
  /// More than one where a solve is part of another's operator.
  int running_solves = 0;

 private:
  friend class EngineLock;
  std::recursive_mutex mutex_;
  const bool can_be_captured_;
};

/// Gives this thread the engine, and makes its device current. It may be nested.
class EngineLock {
 public:
  explicit EngineLock(Engine& engine) : lock_(engine.mutex_), entry_(*engine.backend.queue) {
    if (engine.can_be_captured_) engine.callers_graphs.follow(engine.backend);
  }

 private:
  std::lock_guard<std::recursive_mutex> lock_;
  QueueEntry entry_;
  QuietArithmetic quiet_;
};

struct Access {
  static const std::shared_ptr<Engine>& engine(const Context& context) { return context.engine_; }
  static Context context(std::shared_ptr<Engine> engine) { return Context(std::move(engine)); }
};

}  // namespace lazysparse::detail
