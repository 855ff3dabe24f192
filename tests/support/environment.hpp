#pragma once

#include <cstdlib>
#include <string>

namespace lazysparse::test {

/// Empty if the variable is not set.
inline std::string environment(const char* name) {
  const char* value =
      std::getenv(name);  // NOLINT(concurrency-mt-unsafe): set only while one thread runs
  return value == nullptr ? "" : value;
}

/// An empty value counts as none, here and in the library.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value)
      : name_(name), before_(environment(name)) {
    set(value);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { set(before_); }

 private:
  void set(const std::string& value) const {
    ::setenv(name_, value.c_str(), 1);  // NOLINT(concurrency-mt-unsafe): as above
  }

  const char* name_;
  std::string before_;
};

}  // namespace lazysparse::test
