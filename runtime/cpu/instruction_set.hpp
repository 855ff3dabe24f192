// Hot loops are compiled twice on x86, and the processor decides which version runs.
#pragma once

// Before a loop whose iterations are independent, though its arrays may be the very same.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"  // some bodies have no vector form
#define LAZYSPARSE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define LAZYSPARSE_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace lazysparse::detail::cpu {

#if defined(__x86_64__) && !defined(__AVX2__)

/// Without fused multiply-add, so that both versions round alike.
template <auto Loop, class... Arguments>
[[gnu::target("avx2"), gnu::flatten]] void run_with_avx2(Arguments... arguments) {
  Loop(arguments...);
}

/// Unlike target_clones, this works for templates with every compiler, and under sanitizers.
template <auto Loop>
decltype(Loop) fastest_version() {
  __builtin_cpu_init();
  const decltype(Loop) with_avx2 = run_with_avx2<Loop>;
  return __builtin_cpu_supports("avx2") ? with_avx2 : Loop;
}

#else

template <auto Loop>
decltype(Loop) fastest_version() {
  return Loop;
}

#endif

}  // namespace lazysparse::detail::cpu
