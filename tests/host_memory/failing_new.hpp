// This program replaces operator new, so that a test can choose the allocation that fails.
#pragma once

#include <cstdint>
#include <functional>

namespace lazysparse::test {

/// Lets this thread make `count` allocations, and refuses the next.
void refuse_allocation_after(std::int64_t count);

/// The same, but it refuses all later ones too, so that no second attempt succeeds.
void refuse_all_after(std::int64_t count);

/// True if an allocation was refused.
bool stop_refusing();

/// Refuses the work's first allocation, then its second, and so on until it has them all. After
/// each run, `check` is told whether the work threw.
void refuse_each_allocation(const std::function<void()>& work,
                            const std::function<void(bool)>& check);

}  // namespace lazysparse::test
