#include <bit>

#include "runtime/cuda/launch.cuh"
#include "runtime/cuda/patterns/popular_columns.hpp"
#include "runtime/cuda/patterns/sort_and_scan.hpp"
#include "runtime/cuda/patterns/tally.cuh"
#include "runtime/cuda/patterns/views.cuh"

namespace lazysparse::detail::cuda {
namespace {

/// With fewer of the entries in popular columns, the balanced kernel is about as quick.
constexpr double least_popular_share = 0.07;
/// The most popular ones do not count towards that, since any cache keeps them: as with a border.
constexpr int always_cached_columns = 64;

/// More would take from the L1 cache what it needs for the loads in flight.
int room_for_popular_entries(Gpu& gpu) {
  int device = 0;
  int bytes = 0;
  gpu.check(cudaGetDevice(&device), "cudaGetDevice");
  gpu.check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
            "cudaDeviceGetAttribute");
  return std::min(bytes, 96 << 10);
}

__global__ void count_uses(int* uses, PatternView<NarrowIndices> pattern) {
  for (auto k = thread_number(); k < pattern.entries; k += thread_count()) {
    atomicAdd(uses + pattern.columns[k], 1);
  }
}

__global__ void key_by_uses(SortKey* keys, int* columns, const int* uses, std::int64_t cols,
                            std::int64_t rows) {
  for (auto column = thread_number(); column < cols; column += thread_count()) {
    keys[column] = rows - uses[column];
    columns[column] = static_cast<int>(column);
  }
}

/// Replaces each column's uses by its code, where the first `count` in `order` are popular.
__global__ void give_codes(int* uses, Tally* popular_uses, const int* order, std::int64_t cols,
                           int count) {
  Tally own = 0;
  for (auto place = thread_number(); place < cols; place += thread_count()) {
    const int column = order[place];
    if (place < count && place >= always_cached_columns) own += uses[column];
    uses[column] = place < count ? static_cast<int>(place | popular_bit) : column;
  }
  tally<Sum>(popular_uses, own);
}

__global__ void code_entries(unsigned* codes, std::int64_t padded, const int* codes_of_columns,
                             PatternView<NarrowIndices> pattern) {
  for (auto k = thread_number(); k < padded; k += thread_count()) {
    codes[k] = k < pattern.entries ? codes_of_columns[pattern.columns[k]] : popular_bit;
  }
}

__global__ void mark_row_ends(unsigned* codes, int* is_filled, PatternView<NarrowIndices> pattern) {
  for (auto row = thread_number(); row <= pattern.rows; row += thread_count()) {
    const bool has_entries = row < pattern.rows && pattern.offsets[row] < pattern.offsets[row + 1];
    is_filled[row] = has_entries;
    if (has_entries) codes[pattern.offsets[row + 1] - 1] |= row_end_bit;
  }
}

__global__ void find_first_ranks(int* first_ranks, int runs, std::int64_t run_length,
                                 const int* ranks, PatternView<NarrowIndices> pattern) {
  for (auto run = thread_number(); run <= runs; run += thread_count()) {
    const std::int64_t after =
        first_at_least(pattern.offsets, std::int64_t{1}, pattern.rows + 1, run * run_length + 1);
    first_ranks[run] = ranks[after - 1];
  }
}

__global__ void list_filled_rows(int* filled, const int* ranks, std::int64_t rows) {
  for (auto row = thread_number(); row < rows; row += thread_count()) {
    if (ranks[row] < ranks[row + 1]) filled[ranks[row]] = static_cast<int>(row);
  }
}

/// Fills in the columns and the codes, unless that would not pay.
bool choose_columns(Resources on, PopularColumns& popular, const Pattern& pattern) {
  const auto view = PatternView<NarrowIndices>::of(pattern);
  const Buffer uses = on.zeros<int>(pattern.cols);
  Buffer keys = on.allocate<SortKey>(pattern.cols);
  Buffer order = on.allocate<int>(pattern.cols);
  const Buffer popular_uses = on.zeros<Tally>(1);
  launch(on.gpu, count_uses, covering_grid(pattern.entries), uses.data<int>(), view);
  launch(on.gpu, key_by_uses, covering_grid(pattern.cols), keys.data<SortKey>(), order.data<int>(),
         uses.data<int>(), pattern.cols, pattern.rows);
  sort_pairs(on, keys, order, pattern.cols,
             static_cast<int>(std::bit_width(static_cast<SortKey>(pattern.rows))));
  launch(on.gpu, give_codes, striding_grid(on.gpu, pattern.cols), uses.data<int>(),
         popular_uses.data<Tally>(), order.data<int>(), pattern.cols, popular.count);
  const auto covered = static_cast<double>(on.read(popular_uses.data<Tally>()));
  if (covered < least_popular_share * as_double(pattern.entries)) return false;

  const std::int64_t padded = divide_up(pattern.entries, codes_a_tile) * codes_a_tile;
  popular.columns = on.allocate<int>(popular.count);
  popular.codes = on.allocate<unsigned>(padded);
  on.gpu.copy(popular.columns.data(), order.data(), popular.count * std::int64_t{sizeof(int)});
  launch(on.gpu, code_entries, covering_grid(padded), popular.codes.data<unsigned>(), padded,
         uses.data<int>(), view);
  return true;
}

void divide_into_runs(Resources on, PopularColumns& popular, const Pattern& pattern) {
  const auto view = PatternView<NarrowIndices>::of(pattern);
  const std::int64_t tiles = divide_up(pattern.entries, codes_a_tile);
  const std::int64_t warps = std::int64_t{popular_block_warps} * on.gpu.multiprocessors();
  popular.tiles_a_run = static_cast<int>(divide_up(tiles, warps));
  popular.runs = static_cast<int>(divide_up(tiles, popular.tiles_a_run));
  popular.first_ranks = on.allocate<int>(popular.runs + 1);

  const Buffer ranks = on.allocate<int>(pattern.rows + 1);
  launch(on.gpu, mark_row_ends, covering_grid(pattern.rows + 1), popular.codes.data<unsigned>(),
         ranks.data<int>(), view);
  sum_prefixes(on, ranks.data<int>(), pattern.rows + 1);
  launch(on.gpu, find_first_ranks, covering_grid(popular.runs + 1), popular.first_ranks.data<int>(),
         popular.runs, std::int64_t{popular.tiles_a_run} * codes_a_tile, ranks.data<int>(), view);
  const int filled = on.read(ranks.data<int>() + pattern.rows);
  if (filled == pattern.rows) return;
  popular.rows = on.allocate<int>(filled);
  launch(on.gpu, list_filled_rows, covering_grid(pattern.rows), popular.rows.data<int>(),
         ranks.data<int>(), pattern.rows);
}

}  // namespace

std::shared_ptr<PopularColumns> recode_popular_columns(Resources on, const Pattern& pattern,
                                                       Element element) {
  if (pattern.entries == 0 || pattern.is_wide() || pattern.cols > popular_bit) return nullptr;
  auto popular = std::make_shared<PopularColumns>();
  popular->room_bytes = room_for_popular_entries(on.gpu);
  popular->count = static_cast<int>(std::min(pattern.cols, popular->room_bytes / size_of(element)));
  if (!choose_columns(on, *popular, pattern)) return nullptr;
  divide_into_runs(on, *popular, pattern);
  popular->carries = on.pool.allocate(popular->runs * size_of(element));
  return popular;
}

}  // namespace lazysparse::detail::cuda
