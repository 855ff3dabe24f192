// A plan in words, which each format of explain prints.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lazysparse::detail {

struct StepDescription {
  /// Such as "3", or "3.1" inside step 3.
  std::string number;
  std::string stage;
  int stream = 0;
  /// The vendor's routines, or the kind of kernel.
  std::string routine;
  /// What it computes, as assignments.
  std::vector<std::string> work;
  std::vector<std::string> notes;
  /// The steps on other streams that it waits for.
  std::vector<std::string> after;
  bool host_waits = false;
  /// The body of a loop, or the first attempt of a solve.
  std::vector<StepDescription> steps;
};

struct Description {
  std::string target;
  std::string written;
  std::string rewritten;
  std::vector<std::string> inputs;
  std::vector<std::string> decisions;
  std::vector<StepDescription> steps;
  std::vector<std::string> outputs;
  std::int64_t workspace_bytes = 0;
};

[[nodiscard]] std::string as_text(const Description& description);
[[nodiscard]] std::string as_json(const Description& description);

}  // namespace lazysparse::detail
