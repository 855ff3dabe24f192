// Runs that go into the caller's CUDA graph.
#include <algorithm>
#include <iterator>
#include <numeric>

#include "tests/embedding/chain.hpp"
#include "tests/support/environment.hpp"

namespace lazysparse::test {
namespace {

struct Capturing : WithChain {
  Launch warmed(const std::function<void()>& work, int runs = 1) {
    for (int run = 0; run < runs; ++run) work();
    app->write(x, start);
    app->write(y, Items(chain_size));
    return app->capture(work);
  }

  /// Takes and overwrites whatever memory the context can give.
  std::vector<Vector<double>> squatters() {
    context.clear_caches();
    std::vector<Vector<double>> vectors;
    for (const std::size_t size : {std::size_t{1}, start.size(), chain.values.size()}) {
      for (int k = 0; k < 8; ++k) vectors.emplace_back(Items(size, -1));
    }
    return vectors;
  }
};

TEST_CASE_FIXTURE(Capturing, "a graph reads the views at each launch, whatever the plan's form") {
  for (const int runs : {1, 2, 3, 6}) {
    CAPTURE(runs);
    context.clear_caches();
    const Launch launch = warmed(
        [&] { view(y).assign(A * view(x) + transpose(A) * view(x) + sum(view(x)) * view(x)); },
        runs);
    CHECK(app->read(y) == Items(chain_size));
    for (const int period : {3, 5}) {
      const Chain other(period);
      const Items v = cycling(chain_size, period + 8);
      app->write(entries, other.values);
      app->write(x, v);
      launch();
      const Items scaled = times(v, Items(chain_size, std::reduce(v.begin(), v.end())));
      CHECK(app->read(y) == plus(plus(other * v, other.transposed_times(v)), scaled));
    }
    A.changed();
  }
}

TEST_CASE_FIXTURE(Embedded, "a graph holds the product of a matrix with popular columns" *
                                doctest::skip(environment("LAZYSPARSE_DEVICE") != "cuda" ||
                                              !environment("LAZYSPARSE_TEST_MODE").empty())) {
  // Every row has 4 of 2,000 popular columns and 10 others, and the first has 2,000 more.
  constexpr int size = 300'000;
  std::vector<int> rows(2000);
  std::vector<int> columns(2000);
  std::iota(columns.begin(), columns.end(), size / 2);
  for (int row = 0; row < size; ++row) {
    for (int k = 0; k < 14; ++k) {
      rows.push_back(row);
      columns.push_back(k < 4 ? row % 500 + 500 * k : (row + 71 * k) % size);
    }
  }
  const auto P = Sparse<double>::from_coo(size, size, rows, columns, Items(rows.size(), 1));
  const std::span<double> x = array(Items(size));
  const std::span<double> y = array(Items(size));
  for (int run = 0; run < 3; ++run) view(y).assign(P * view(x));
  CHECK(explain(P * view(x)).text().find("popular") != std::string::npos);
  const Launch launch = app->capture([&] { view(y).assign(P * view(x)); });
  context.clear_caches();
  for (const int period : {3, 7}) {
    const Items v = cycling(size, period);
    app->write(x, v);
    launch();
    Items expected(size);
    for (std::size_t k = 0; k < rows.size(); ++k) expected[rows[k]] += v[columns[k]];
    CHECK((app->read(y) == expected));
  }
}

TEST_CASE_FIXTURE(Capturing, "a graph holds a compiled function, a loop and the caller's kernels") {
  const std::span<double> twos = array(Items(chain_size, 2));
  const auto K =
      kernel_operator<double>(chain_size, chain_size,
                              [&](const double* from, double* to, Stream stream) {
                                app->multiply({to, chain_size}, twos.data(), from, stream);
                              },
                              {.capturable = true});
  const auto step = compile(
      [&](auto v, auto scale) {
        return repeat(5, v, [&](auto w) { return scale * (K * (stored * w)); });
      },
      Vector<double>(start), 1.0);
  const Launch launch = warmed([&] {
    app->multiply(x, x.data(), twos.data(), app->stream());
    view(x).assign(step(view(x), 0.5));
  });
  static_cast<void>(step(view(y), 7.0));  // other numbers do not reach the graph

  Items expected = start;
  for (int k = 0; k < 2; ++k) {
    launch();
    expected = plus(expected, expected);
    for (int j = 0; j < 5; ++j) expected = chain * expected;
  }
  CHECK(app->read(x) == expected);
}

TEST_CASE_FIXTURE(Capturing, "a graph computes sparse and dense results") {
  const Sparse<double> square = stored * stored;
  const std::span<double> product = array(Items(square.nnz()));
  auto P = matrix_on(square, product);
  const std::span<double> block = array(Items(2 * std::size_t{chain_size}));
  auto B = DenseView<double>::from_columns(chain_size, 2, block, {.memory = Memory::device});
  const Chain other(5);
  const Sparse<double> M = other.matrix();
  const Items expected = (M * M).to_csr().values;

  const auto fill_product = [&] { P.assign(A * A); };
  const auto fill_block = [&] { B.assign(A * hstack(view(x), 2.0 * view(x))); };
  const Launch launch_block = warmed(fill_block);
  app->write(entries, other.values);
  launch_block();
  Items columns = other * start;
  std::ranges::copy(plus(columns, columns), std::back_inserter(columns));
  CHECK(app->read(block) == columns);

  app->write(entries, chain.values);
  if (environment("LAZYSPARSE_TEST_MODE") == "vendor_only") {  // SpGEMM waits for its count
    CHECK_REFUSED("wait", warmed(fill_product));
    return;
  }
  const Launch launch_product = warmed(fill_product);
  app->write(entries, other.values);
  launch_product();
  CHECK(app->read(product) == expected);
}

TEST_CASE_FIXTURE(Capturing, "what a graph touches outlives its values, and serves nothing else") {
  const std::int64_t before = (context.clear_caches(), context.statistics().bytes_in_use);
  {
    Launch launch;
    {
      const Sparse<double> M = Chain(5).matrix();
      const Vector<double> shift(cycling(chain_size, 3));
      launch = warmed(
          [&] {
            view(y).assign(transpose(M) * (M * view(x)) + shift);
            view(x).assign(Vector<double>(shift));
          },
          4);
    }
    const auto others = squatters();
    launch();
    const Chain other(5);
    CHECK(app->read(y) == plus(other.transposed_times(other * start), cycling(chain_size, 3)));
    CHECK(app->read(x) == cycling(chain_size, 3));
    for (const auto& vector : others) CHECK(vector.to_host() == Items(vector.size(), -1));
  }
  app->settle();
  context.clear_caches();
  CHECK(context.statistics().bytes_in_use == before);
}

TEST_CASE_FIXTURE(Capturing, "values made after a capture are not in the graph's workspace") {
  const Launch launch = warmed([&] { view(y).assign(A * (A * view(x))); });
  std::vector<Vector<double>> others;
  std::generate_n(std::back_inserter(others), 8, [&] { return Vector<double>(start); });
  launch();
  CHECK(app->read(y) == chain * (chain * start));
  for (const auto& vector : others) CHECK(vector.to_host() == start);
}

TEST_CASE_FIXTURE(Capturing, "the runs in one graph share their workspace") {
  const auto bytes_for = [&](int runs) {
    view(y).assign(A * (A * view(x)));
    const std::int64_t before = context.statistics().bytes_in_use;
    const Launch launch = app->capture([&] {
      for (int run = 0; run < runs; ++run) view(y).assign(A * (A * view(x)));
    });
    return context.statistics().bytes_in_use - before;
  };
  const std::int64_t for_one = bytes_for(1);
  app->settle();
  CHECK(bytes_for(20) <= for_one);
}

TEST_CASE_FIXTURE(Capturing, "a graph keeps a result whose address the caller's kernel took") {
  Launch launch;
  {
    const Vector<double> weights(cycling(chain_size, 3));
    launch = warmed([&] { app->multiply(y, x.data(), device_data(weights).get(), app->stream()); });
  }
  const auto others = squatters();
  launch();
  CHECK(app->read(y) == times(start, cycling(chain_size, 3)));
}

TEST_CASE_FIXTURE(Capturing, "a graph outlives its context") {
  Launch launch;
  {
    const ContextScope other(app->open_context({}));
    const Sparse<double> M = chain.matrix();
    launch = warmed([&] { view(y).assign(sum(view(x)) * (M * view(x))); });
  }
  const auto others = squatters();
  launch();
  CHECK(app->read(y) ==
        times(chain * start, Items(chain_size, std::reduce(start.begin(), start.end()))));
}

TEST_CASE_FIXTURE(Capturing, "a capture leaves no result behind that it has not computed") {
  const Vector<double> v(start);
  Sparse<double> M = stored;
  const auto written = [&] { return (2.0 * transpose(M) + M) * v; };
  const auto loop = [&] { return repeat(2, v, [&](auto w) { return M * w; }); };
  const auto formed = [&] { return values(M + transpose(M)); };
  view(y).assign(written());
  view(y).assign(loop());
  view(entries).assign(formed());

  const Chain other(5);
  M = other.matrix();
  const auto [first, second, third] = std::tuple(written(), loop(), formed());
  Vector<double> inside;
  app->capture([&, e = first, f = second, g = third] {
    view(y).assign(e);
    view(y).assign(f);
    view(entries).assign(g);
    inside = e;
    view(y).assign(inside);
  });
  const Items transposed = other.transposed_times(start);
  CHECK(first.to_host() == plus(plus(transposed, transposed), other * start));
  CHECK(second.to_host() == other * (other * start));
  const Items sums = third.to_host();
  CHECK(std::reduce(sums.begin(), sums.end()) ==
        2 * std::reduce(other.values.begin(), other.values.end()));

  CHECK_REFUSED("assign it to a view", inside.to_host());
  CHECK_REFUSED("assign it to a view", eval(inside + v));
  CHECK_REFUSED("assign it to a view", inside.to(Context::cpu()));
  CHECK_REFUSED("assign it to a view", device_data(inside));
  CHECK_REFUSED("assign it to a view", app->capture([&] { view(y).assign(inside); }));
}

TEST_CASE_FIXTURE(Capturing, "what a graph cannot hold is refused, and the capture goes on") {
  Items on_host = start;
  const VectorView<double> host_view(on_host);
  const Vector<double> elsewhere(start, {.context = app->open_context({})});
  const auto K = kernel_operator<double>(chain_size, chain_size,
                                         [&](const double* from, double* to, Stream stream) {
                                           app->multiply({to, chain_size}, from, x.data(), stream);
                                         });
  const auto halved = [](auto v) { return 0.5 * v; };
  const std::vector<std::pair<const char*, std::function<void()>>> cases{
      {"'solve' makes the host wait",
       [&] { view(y).assign(solve(stored + 20.0 * identity<double>(chain_size), view(x))); }},
      {"makes the host wait",
       [&] {
         view(y).assign(iterate(
             view(x), [](auto v) { return norm(v) > 1.0; }, halved));
       }},
      {"at most 10000", [&] { view(y).assign(repeat(10'001, view(x), halved)); }},
      {"10100 iterations",
       [&] {
         view(y).assign(repeat(101, view(x), [&](auto v) { return repeat(100, v, halved); }));
       }},
      {"capturable", [&] { view(y).assign(K * view(x)); }},
      {"copies from the host", [&] { view(y).assign(A * host_view); }},
      {"copies from the host", [&] { static_cast<void>(Vector<double>(start)); }},
      {"another context", [&] { view(y).assign(A * elsewhere); }},
      {"waits", [&] { static_cast<void>(norm(view(x)).value()); }},
      {"waits", [&] { context.synchronize(); }},
      {"waits", [&] { static_cast<void>(profile(A * view(x))); }},
  };
  for (const auto& refused : cases) refused.second();
  view(y).assign(A * view(x));
  app->write(y, Items(chain_size));

  const Launch launch = app->capture([&] {
    for (const auto& refused : cases) CHECK_REFUSED(refused.first, refused.second());
    CHECK_REFUSED("has not run yet", view(y).assign(sin(view(x))));
    CHECK_REFUSED("waits", context.clear_caches());
    view(x).assign(A * view(x));
  });
  launch();
  CHECK(app->read(x) == chain * start);
  CHECK(app->read(y) == Items(chain_size));
}

}  // namespace
}  // namespace lazysparse::test
