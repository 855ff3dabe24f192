// Every function that is looked up in cuSPARSE, cuBLAS, cuSOLVER or cuDSS, and NVRTC's compiler,
// gets a stand-in that fails when the test says so.
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <string_view>
#include <utility>

#include "tests/failing_cuda/sabotage.hpp"
#include "tests/support/scratch.hpp"

namespace lazysparse::test {
namespace {

enum class Role : std::uint8_t { works, creates, destroys, compiles };

struct LookedUp {
  void* function = nullptr;
  Role role = Role::works;
  std::string name;
};

constexpr std::size_t most_functions = 160;
std::array<LookedUp, most_functions> looked_up;

/// In cuSPARSE, cuSOLVER, cuDSS and NVRTC, a failure that is not for lack of memory.
constexpr int failure = 6;

template <std::size_t>
using Word = std::intptr_t;

/// The functions take at most 20 pointers or integers and one float. Linux's calling conventions
/// give each kind its own places and leave those to the caller, so one signature passes on any.
template <std::size_t Number, std::size_t... Places>
int stand_in(Word<Places>... words, float number) {
  const auto& [function, role, name] = looked_up[Number];
  if (role == Role::compiles && sabotage.compilation_fails) {
    ++sabotage.refused_compilations;
    return failure;
  }
  if ((role == Role::works || role == Role::creates) && sabotage.call_fails()) {
    sabotage.failed_functions.insert(name);
    return failure;
  }
  if (role == Role::works && sabotage.before_work) sabotage.before_work();
  const int status = reinterpret_cast<int (*)(Word<Places>..., float)>(function)(words..., number);
  if (status == 0 && role == Role::creates) ++sabotage.live_objects;
  if (status == 0 && role == Role::destroys) --sabotage.live_objects;
  return status;
}

template <std::size_t Number, std::size_t... Places>
void* address_of_stand_in(std::index_sequence<Places...> /*places*/) {
  return reinterpret_cast<void*>(&stand_in<Number, Places...>);
}

template <std::size_t... Numbers>
auto all_stand_ins(std::index_sequence<Numbers...> /*numbers*/) {
  return std::array{address_of_stand_in<Numbers>(std::make_index_sequence<20>())...};
}

std::optional<Role> role_of(std::string_view name) {
  if (name == "nvrtcCompileProgram") return Role::compiles;
  constexpr std::array libraries{"cusparse", "cublas", "cusolver", "cudss"};
  const auto is_its = [&](const char* library) { return name.starts_with(library); };
  if (std::ranges::none_of(libraries, is_its) || name.ends_with("GetProperty")) return std::nullopt;
  if (contains(name, "Create") || contains(name, "create")) return Role::creates;
  return contains(name, "Destroy") || contains(name, "destroy") ? Role::destroys : Role::works;
}

}  // namespace

void* real_dlsym(void* library, const char* name) asm("__real_dlsym");
void* fake_dlsym(void* library, const char* name) asm("__wrap_dlsym");

void* fake_dlsym(void* library, const char* name) {
  void* const function = real_dlsym(library, name);
  const std::optional<Role> role = role_of(name);
  if (function == nullptr || !role) return function;

  static const auto stand_ins = all_stand_ins(std::make_index_sequence<most_functions>());
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  std::size_t number = 0;
  while (looked_up.at(number).function != nullptr && looked_up[number].function != function)
    ++number;
  if (looked_up[number].function == nullptr) looked_up[number] = {function, *role, name};
  return stand_ins[number];
}

}  // namespace lazysparse::test
