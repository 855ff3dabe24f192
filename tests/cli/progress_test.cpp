// These wait for what the program shows, and not for any length of time.
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <array>
#include <csignal>
#include <future>

#include "tests/cli/workplace.hpp"

namespace lazysparse::test {
namespace {

class Terminal {
 public:
  explicit Terminal(unsigned short columns = 100) : screen_(::posix_openpt(O_RDWR | O_NOCTTY)) {
    REQUIRE((screen_ >= 0 && ::grantpt(screen_) == 0 && ::unlockpt(screen_) == 0));
    path_ = ::ptsname(screen_);
    kept_open_ = ::open(path_.c_str(), O_RDWR | O_NOCTTY | O_CLOEXEC);
    const winsize size{24, columns, 0, 0};
    REQUIRE(::ioctl(screen_, TIOCSWINSZ, &size) == 0);
  }
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() {
    ::close(kept_open_);
    ::close(screen_);
  }

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const std::string& text() const { return text_; }

  /// Gives up after two minutes.
  bool shows(std::string_view wanted) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    std::array<char, 4096> block{};
    while (!contains(text_, wanted) && std::chrono::steady_clock::now() < deadline) {
      pollfd waiting{screen_, POLLIN, 0};
      if (::poll(&waiting, 1, 1000) <= 0) continue;
      text_.append(block.data(), std::max<ssize_t>(::read(screen_, block.data(), block.size()), 0));
    }
    return contains(text_, wanted);
  }

 private:
  int screen_;
  int kept_open_ = -1;
  std::string path_;
  std::string text_;
};

/// A run that reads 100,000 ones from a pipe, and waits for the second half until finish().
class SlowRead {
 public:
  SlowRead(const Scratch& scratch, const std::string& name, const std::string& redirection,
           const std::string& terminal_kind) {
    const std::filesystem::path path = scratch.folder() / name;
    REQUIRE(::mkfifo(path.c_str(), 0600) == 0);
    outcome_ = std::async(std::launch::async, run_program, std::cref(scratch),
                          fmt::format("eval 'sum(x)' x={} --device cpu {}", name, redirection),
                          "export TERM=" + terminal_kind);
    // A plain open would wait for ever for a program that failed to start.
    while ((pipe_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NONBLOCK)) < 0) {
      REQUIRE(outcome_.wait_for(std::chrono::milliseconds(1)) == std::future_status::timeout);
    }
    REQUIRE(::fcntl(pipe_, F_SETFL, 0) == 0);
    send(real_array + "100000 1\n");
  }
  SlowRead(const SlowRead&) = delete;
  SlowRead& operator=(const SlowRead&) = delete;
  ~SlowRead() { ::close(pipe_); }

  Outcome finish() {
    send("");
    ::close(std::exchange(pipe_, -1));
    return outcome_.get();
  }

 private:
  void send(std::string text) const {
    for (int k = 0; k < 50'000; ++k) text += "1\n";
    CHECK(::write(pipe_, text.data(), text.size()) == std::ssize(text));
  }

  std::future<Outcome> outcome_;
  int pipe_ = -1;
};

TEST_CASE("a long read shows its progress on a terminal, and only there") {
  const std::array<Scratch, 3> folders;
  Terminal dumb;
  Terminal narrow(37);
  // The quiet runs start first, so they have waited longer by the time that the last one shows.
  SlowRead to_file(folders[0], "x", "", "xterm");
  SlowRead to_dumb(folders[1], "x", fmt::format(">{} 2>&1", dumb.path()), "dumb");
  SlowRead to_narrow(folders[2], "x", fmt::format(">{} 2>&1", narrow.path()), "xterm");
  CHECK(narrow.shows(" reading x: 16% of 100000 entrie\x1b[K"));

  CHECK(to_narrow.finish().status == 0);
  CHECK(narrow.shows("\r\x1b[K%%MatrixMarket matrix array real general\r\n1 1\r\n100000\r\n"));
  const Outcome quiet = to_file.finish();
  CHECK(quiet.out == real_array + "1 1\n100000\n");
  CHECK(quiet.err == "");
  CHECK(to_dumb.finish().status == 0);
  CHECK(dumb.shows("100000\r\n"));
  CHECK(dumb.text().starts_with("%%MatrixMarket"));
}

TEST_CASE("a long solve shows its iterations, and interrupting it leaves the output as it was") {
  const Scratch scratch;
  scratch.write("x.mtx", "old");
  Terminal terminal;
  // A chain of a million unknowns takes CG half a million iterations.
  const std::string shift = "slice(identity(n + 1), {1, n + 1}, {0, n})";
  auto outcome = std::async(
      std::launch::async, run_program, std::cref(scratch),
      fmt::format("eval 'solve(2*identity(n) - {0} - transpose({0}), random_normal(n, 1))' "
                  "n=1000000 --method cg --preconditioner jacobi --max-iterations 9000000 "
                  "-o x.mtx 2>{1}",
                  shift, terminal.path()),
      // For a moment NVRTC would answer the signal, with an exit status of its own.
      "export TERM=xterm LAZYSPARSE_WITHOUT=nvrtc && echo $$ >pid");
  CHECK(terminal.shows("solving by cg with jacobi: iteration "));
  CHECK(terminal.shows(", residual "));
  ::kill(std::stoi(scratch.read("pid")), SIGTERM);
  CHECK(outcome.get().status == -1);
  CHECK(scratch.read("x.mtx") == "old");
}

TEST_CASE_FIXTURE(Workplace, "being killed while writing leaves the output as it was") {
  scratch.write("x.mtx", "old");
  const Outcome killed = run_program(scratch, "eval 'constant(100000, 1)' --device cpu -o x.mtx",
                                     "ulimit -c 0 && ulimit -f 8");
  CHECK(killed.status != 0);
  CHECK(scratch.read("x.mtx") == "old");
  const int unnamed = ::open(scratch.folder().c_str(), O_WRONLY | O_TMPFILE, 0600);
  if (unnamed < 0) return;  // this file system cannot hide a draft
  ::close(unnamed);
  CHECK(scratch.file_count() == 5);  // A, b, x, and the program's two streams
}

}  // namespace
}  // namespace lazysparse::test
