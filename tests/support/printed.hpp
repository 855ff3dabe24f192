// What a piece of work writes to the standard output and error, from any library.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <functional>
#include <string>

#include "tests/support/scratch.hpp"

namespace lazysparse::test {

class Redirection {
 public:
  Redirection(int stream, const std::filesystem::path& to)
      : stream_(stream), saved_(::dup(stream)) {
    const int file = ::open(to.c_str(), O_WRONLY | O_APPEND);
    std::fflush(nullptr);
    REQUIRE(::dup2(file, stream) == stream);
    ::close(file);
  }
  Redirection(const Redirection&) = delete;
  Redirection& operator=(const Redirection&) = delete;
  ~Redirection() {
    std::fflush(nullptr);
    ::dup2(saved_, stream_);
    ::close(saved_);
  }

 private:
  int stream_;
  int saved_;
};

inline std::string printed_by(const std::function<void()>& work) {
  const Scratch scratch;
  const std::filesystem::path file = scratch.write("printed", "");
  {
    const Redirection output(STDOUT_FILENO, file);
    const Redirection error(STDERR_FILENO, file);
    work();
  }
  return scratch.read("printed");
}

}  // namespace lazysparse::test
