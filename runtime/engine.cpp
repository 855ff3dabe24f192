#include "runtime/engine.hpp"

#include <algorithm>
#include <utility>

#include "runtime/execution/plan_cache.hpp"

namespace lazysparse::detail {

Engine::Engine(Backend device_backend)
    : backend(std::move(device_backend)),
      target(backend.queue->target()),
      artefacts(target.memory_bytes / 2),
      interned(backend, std::min(target.memory_bytes / 16, std::int64_t{256} << 20)),
      plans(std::make_unique<PlanCache>(target, *backend.rows, counts)) {
  backend.pool->on_shortage([this] { drop_artefacts(); });
}

Engine::~Engine() { backend.pool->on_shortage({}); }

void Engine::drop_artefacts() {
  artefacts.clear();
  interned.let_go();
}

void Engine::clear_caches() {
  drop_artefacts();
  plans->clear();
  backend.rows->clear_caches();
  backend.pool->release_idle();
}

}  // namespace lazysparse::detail
