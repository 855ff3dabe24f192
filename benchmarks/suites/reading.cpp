#include "benchmarks/suites/reading.hpp"

#include <lazysparse/matrix_market.hpp>
#include <memory>
#include <optional>

#include "benchmarks/harness.hpp"
#include "benchmarks/registry.hpp"
#include "benchmarks/suites/suites.hpp"

namespace lazysparse::bench {
namespace {

/// A row's cache copies what it holds, and a file has one owner.
struct SharedFile {
  SharedFile(const HostMatrix& A, FileForm form) : file(std::make_shared<MarketFile>(A, form)) {}
  std::shared_ptr<const MarketFile> file;
};

void library_reading(benchmark::State& state, const MarketFile& file) {
  std::optional<Context> context;
  Sparse<double> A;
  // A context that knows the pattern would skip the sort, and has its memory at hand.
  const auto prepare = [&] {
    A = {};
    context = Context::cpu();
  };
  const auto run = [&] { A = read_sparse<double>(file.path(), {.context = context}); };
  peer_measure(state)({.prepare = prepare, .run = run, .check = [&] { file.require(A.to_csr()); }});
}

}  // namespace

const MarketFile& file_of_row(benchmark::State& state, const HostMatrix& A, FileForm form) {
  const MarketFile& file = *shared_in_row<SharedFile>(A, form).file;
  state.counters["bytes"] = static_cast<double>(file.text_bytes());
  return file;
}

void add_reading_tables() {
  for (const ReadingTable& table : reading_tables) {
    add_rows(table.name, {stencil_matrix({100, 2}, Neighbours::along_axes),
                          stencil_matrix({1000, 2}, Neighbours::along_axes), mesh_matrix()});
    add_library(table.name, [form = table.form](benchmark::State& state, const HostMatrix& A) {
      library_reading(state, file_of_row(state, A, form));
    });
  }
}

}  // namespace lazysparse::bench
