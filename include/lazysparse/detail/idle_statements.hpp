// What makes the compiler object to a statement that would change nothing.
#pragma once

// For a class. nvcc would warn of each assignment to one, as if its result were dropped.
#ifdef __NVCC__
#define LAZYSPARSE_NODISCARD
#else
#define LAZYSPARSE_NODISCARD [[nodiscard]]
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
/// Expressions, values and views have no move, so that none is ever empty. Only a variable takes an
/// assignment, since `col(D, 0) = x` would leave D as it is. No base can say that: C++ gives each
/// class an assignment of its own.
#define LAZYSPARSE_COPIES_TO_VARIABLES(Class)                                            \
  Class(const Class&) = default;                                                         \
  Class& operator=(const Class&)& = default;                                             \
  ~Class() = default;                                                                    \
  template <class Source>                                                                \
  Class& operator=(const Source& /*source*/)&& {                                         \
    static_assert(sizeof(Source) == 0,                                                   \
                  "lazysparse: assigning to a temporary changes nothing; use with_col, " \
                  "with_values, scatter_add or a view's assign");                        \
    return *this;                                                                        \
  }
// NOLINTEND(bugprone-macro-parentheses)
