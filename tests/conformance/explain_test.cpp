// The wording of plans is free to change, so only what a reader must find in them is checked.
#include <algorithm>
#include <map>
#include <sstream>

#include "tests/conformance/checks.hpp"
#include "tests/conformance/counts.hpp"
#include "tests/conformance/plan_json.hpp"

namespace lazysparse::test {
namespace {

struct Explained : InFreshContext {
  Triplets a = gradient(12, 1);
  Sparse<double> A = to_sparse<double>(a).named("Jacobian");
  Vector<double> b = Vector<double>(std::vector<double>(a.cols, 1)).named("load");
};

void check_plan(const Explanation& plan, std::string_view words) {
  CHECK_VERDICT("the plan", mentions(plan.text(), words));
  CHECK(nlohmann::json::accept(plan.json()));
  std::ostringstream streamed;
  streamed << plan;
  CHECK(streamed.str() == plan.text());
}

TEST_CASE_FIXTURE(Explained, "explain runs nothing, for either device, present or not") {
  const auto gram = transpose(A) * A;
  const auto x = solve(gram, b);
  const auto loop = iterate(
      b, [](auto y) { return norm(y) > 1; }, [&](auto y) { return 0.01 * (gram * y); });
  const Statistics counts = counts_of([&] {
    for (const auto& [device, name] : {std::pair{Device::cpu, "cpu"}, {Device::cuda, "cuda"}}) {
      const std::string words = std::string(name) + " Jacobian load 144";
      check_plan(explain(x, {.target = device}), words + " solve");
      check_plan(explain(loop, {.target = device}), words);
      check_plan(explain(std::tuple{gram, sum(b)}, {.target = device}), words);
    }
  });
  CHECK(counts.symbolic_runs + counts.numeric_runs == 0);
  CHECK(counts.device_allocations + counts.kernels_compiled == 0);
  CHECK_MATCHES(gram * x, fetch(b), 1e-8);
}

TEST_CASE_FIXTURE(Explained, "a plan is for the expression's own device, unless told otherwise") {
  CHECK(explain(A * b).text() == explain(A * b, {.target = A.context().device()}).text());
}

TEST_CASE_FIXTURE(Explained, "what would fail when run can be explained") {
  check_plan(explain(solve(0 * (transpose(A) * A), b)), "solve");
  check_plan(explain(random_uniform<double>(Index{1} << 40, 1)), "random");
}

TEST_CASE_FIXTURE(Explained, "a value and a compiled function can be explained") {
  check_plan(explain(A), "Jacobian");
  const auto product = compile([](auto M, auto x) { return M * x; }, A, b);
  check_plan(explain(product), "144");
  CHECK_MATCHES(product(identity<double>(37), Vector<double>::zeros(37)), dense(no_entries(37, 1)));
  check_plan(explain(product, {.target = Device::cuda}), "37 cuda");
}

TEST_CASE_FIXTURE(Explained, "a compiled function's plan is that of its next call") {
  const auto scaled =
      compile([](auto M, auto x, auto s) { return transpose(M) * (M * x) * s; }, A, b, 2.0);
  for (int call = 0; call < runs_to_final_form; ++call) scaled(A, b, 3.0);
  const Json next = json_of(explain(scaled));
  CHECK(step_of(next, "transpose")["cached"] == true);
  const auto kinds = [](const Json& plan) {
    std::vector<Json> list;
    for (const Json& step : steps_of(plan)) list.push_back(step["routine"]);
    return list;
  };
  CHECK(kinds(next) == kinds(json_of(profile(scaled, A, b, 4.0))));
}

TEST_CASE_FIXTURE(Explained, "any name stays text, on lines that fit a terminal") {
  const std::string wide = "\xe8\xa1\x8c";
  std::string long_name;
  for (int k = 0; k < 120; ++k) long_name += wide;
  const std::vector<std::pair<std::string, std::string>> names{
      {"a \"quoted\" \\ {} name", "a \"quoted\" \\ {} name"},
      {"\x1b[2J\r\n\t\x7f", R"(\x1b[2J\x0d\x0a\x09\x7f)"},
      {std::string("a\0z", 3), R"(a\x00z)"},
      {"\xc2\x9b \xe2\x80\xae",
       R"(\xc2\x9b \xe2\x80\xae)"},  // NOLINT(misc-misleading-bidirectional)
      {"\xff \xc0\xaf \xed\xa0\x80 \xe2\x82", R"(\xff \xc0\xaf \xed\xa0\x80 \xe2\x82)"},
      {"\xce\xbb", "\xce\xbb"},
      {std::string(300, 'w'), std::string(300, 'w')},
      {long_name, long_name}};
  for (const auto& spelling : names) {
    const std::string& name = spelling.first;
    const std::string& shown = spelling.second;
    CAPTURE(shown);
    const Explanation plan = explain(solve(transpose(A) * A, b.named(name)), {.passes = true});
    CHECK(json_of(plan)["inputs"][1]["name"] == shown);
    CHECK_NOTHROW(static_cast<void>(Json(plan.text()).dump()));  // only valid UTF-8 can be dumped
    std::istringstream text(plan.text());
    std::ptrdiff_t widest = 0;
    std::ptrdiff_t controls = 0;
    for (std::string line; std::getline(text, line);) {
      controls += std::ranges::count_if(line, [](unsigned char c) { return c < ' ' || c == 0x7f; });
      // The wide character has three bytes, and takes two columns.
      widest = std::max(widest, std::ssize(line) - std::ranges::count(line, wide[0]) -
                                    std::ranges::count(line, '\xce'));
    }
    CHECK(controls == 0);
    CHECK(widest <= 100);
  }
}

TEST_CASE_FIXTURE(Explained, "different values never share a name") {
  const Vector<double> unnamed = b + b;
  const Vector<double> twin = b * 3;
  const Json plan = json_of(explain(unnamed + b.named("v1") + twin.named("v1")));
  CHECK(plan["written"]["text"] == "v2 + v1 + v1#2");
}

TEST_CASE_FIXTURE(Explained, "a rewrite is shown with what it replaced, and why") {
  const Explanation plan = explain(transpose(transpose(A)) * b);
  CHECK(json_of(plan)["rewritten"]["text"] == "Jacobian * load");
  CHECK(decisions_on(plan, "rewrite") ==
        "Jacobian | transpose(transpose(Jacobian)) | two transposes cancel\n");
  CHECK_VERDICT("the decision",
                mentions(decisions_on(explain(diagonal(transpose(A) * A)), "rewrite"),
                         "diagonal(transpose(Jacobian) factors"));
}

TEST_CASE_FIXTURE(Explained, "the order of a chain is shown with the one that it beat") {
  const auto K = eval(transpose(A) * A).named("K");
  const auto P = eval(slice(K, {0, K.rows()}, {0, 2})).named("P");
  CHECK(decisions_on(explain(K * K * P), "order").starts_with("K * (K * P) | (K * K) * P | ~"));
}

TEST_CASE("a plan says whether a product is formed, and the matrix packed") {
  // From the CPU, so that the plan is for a GPU with default options, whatever the tests run on.
  const ContextScope scope(Context::cpu());
  const auto A = to_sparse<double>(gradient(12, 1)).named("Jacobian");
  const Vector<double> b{std::vector<double>(A.cols(), 1)};
  const auto gram = transpose(A) * A;
  const Explanation once = explain(gram * b, {Device::cuda});
  CHECK(decisions_on(once, "forming")
            .starts_with("applying transpose(Jacobian) * Jacobian part by part | forming it"));
  CHECK(decisions_on(once, "kernel").find("our balanced kernel | ") != std::string::npos);

  const Explanation often =
      explain(repeat(500, b, [&](auto y) { return gram * y + b; }), {Device::cuda});
  CHECK(decisions_on(often, "forming")
            .starts_with("forming transpose(Jacobian) * Jacobian | applying"));
  CHECK(decisions_on(often, "packing").starts_with("a packed copy"));
  CHECK(decisions_on(often, "fusion").starts_with("one pass"));
  CHECK(decisions_on(often, "loop").starts_with("a loop that stays on the device"));
}

TEST_CASE_FIXTURE(Explained, "only a vendor-only plan multiplies by a vector on cuSPARSE, in COO") {
  const std::string text = explain(A * b).text();
  CHECK((text.find("cusparseSpMV on COO") != std::string::npos) == is_vendor_only_mode());
  CHECK((text.find("cusparseSpMV") != std::string::npos) == is_vendor_only_mode());
}

TEST_CASE_FIXTURE(Explained, "repeat is shown as repeat, and iterate with its condition") {
  const auto halve = [](auto y) { return y / 2; };
  const Json counted = json_of(explain(repeat(7, b, halve)));
  CHECK(counted["written"]["text"] == "repeat(7, state0 = load, then state0 / 2)");
  CHECK(step_of(counted, "loop")["work"][0].get<std::string>().starts_with("repeat 7 times"));
  const Json open =
      json_of(explain(iterate(b, [](auto y) { return norm(y) > 1; }, halve, {7, true})));
  CHECK(open["written"]["text"].get<std::string>().starts_with("iterate("));
  CHECK(step_of(open, "loop")["work"][0].get<std::string>().starts_with("while "));
}

TEST_CASE_FIXTURE(Explained, "a vendor's step shows its buffer query, its nnz phase and its wait") {
  const auto K = eval(transpose(A) * A);
  const Json plan = json_of(explain(K + identity<double>(K.rows()), {Device::cuda}));
  const Json sum = step_of(plan, "add_patterns");
  CHECK(sum["stage"] == "symbolic");
  CHECK(sum["calls"] ==
        Json{"cusparseScsrgeam2_bufferSizeExt", "cusparseXcsrgeam2Nnz", "cusparseScsrgeam2"});
  CHECK(sum["host_waits_for"] == "the entry count");
  CHECK(sum["bytes_moved"]["estimated"] == true);
  CHECK_VERDICT("the estimate", mentions(sum["work"][0].get<std::string>(), "~"));
}

TEST_CASE_FIXTURE(Explained, "a solve lists its fallbacks, and what its factors would run on") {
  const Json step = step_of(json_of(explain(solve(transpose(A) * A, b), {Device::cuda})), "solve");
  CHECK_VERDICT("the ladder", mentions(step["ladder"].dump(), "lu cuSOLVER regularised"));
  CHECK(step_of(step, "multiply_patterns")["number"].get<std::string>().starts_with("1."));
}

TEST_CASE_FIXTURE(Explained, "totals count launches, bytes and memory") {
  const Vector<double> c = b * 2;
  const Json plan = json_of(explain(b + 3 * c));
  const std::int64_t vector_bytes = 8 * b.size();
  CHECK(plan["totals"]["launches"] == Json{{"value", 1}, {"estimated", false}});
  CHECK(plan["totals"]["bytes_moved"] == Json{{"value", 3 * vector_bytes}, {"estimated", false}});
  CHECK(plan["totals"]["peak_bytes"]["value"] == vector_bytes);
  CHECK(plan["totals"]["host_waits"] == 0);
  CHECK(plan["memory"][0]["buffers"][0]["home"] == "result");

  const Json staged = json_of(explain(norm(A * (b + c))));
  const Json buffer = staged["memory"][0]["buffers"].back();
  CHECK(buffer["home"] == "workspace");
  CHECK(buffer["last_step"] == staged["steps"].back()["number"]);
  CHECK(staged["steps"].back()["needs"].back() == buffer["first_step"]);
}

TEST_CASE_FIXTURE(Explained, "a plan knows what the caches hold, and looking changes nothing") {
  const auto to_run = [](const Explanation& plan, std::string_view stage) {
    return std::ranges::count_if(steps_of(json_of(plan)), [&](const Json& step) {
      return step["stage"] == stage && step["cached"] == false &&
             step["kind"] != "identify_pattern";
    });
  };
  const auto check_foresight = [&](const Sparse<double>& M, double shift) {
    const auto e = transpose(M) * M + shift * identity<double>(M.cols());
    const Explanation plan = explain(e);
    const Statistics counts = counts_of([&] { eval(e); });
    CHECK(to_run(plan, "symbolic") == counts.symbolic_runs);
    CHECK(to_run(plan, "numeric") == counts.numeric_runs);
    return counts;
  };
  CHECK(check_foresight(A, 1).symbolic_runs > 0);
  const Sparse<double> doubled = 2 * A;
  const Statistics new_values = check_foresight(doubled, 1);
  CHECK(new_values.symbolic_runs == 0);
  CHECK(new_values.numeric_runs > 0);

  // A run with another shift would take the place of the cached sum.
  const Statistics looking =
      counts_of([&] { explain(transpose(A) * A + 5.0 * identity<double>(A.cols())); });
  CHECK(looking.plans_built == 0);
  CHECK(looking.bytes_in_use == 0);
  CHECK(check_foresight(A, 1).numeric_runs == 0);
}

TEST_CASE_FIXTURE(Explained, "the passes are shown on request") {
  const auto e = norm(transpose(transpose(A)) * b * 2);
  CHECK(json_of(explain(e))["passes"].empty());
  const Explanation plan = explain(e, {.target = Device::cuda, .passes = true});
  std::map<std::string, std::string> after;
  const Json whole = json_of(plan);
  for (const Json& pass : whole["passes"]) after[pass["name"]] = pass["lines"].dump();
  CHECK(after.at("infer_properties").find("transpose(Jacobian)") != std::string::npos);
  CHECK(after.at("simplify").find("transpose") == std::string::npos);
  CHECK(after.at("lower").find("fused") == std::string::npos);
  CHECK(after.at("fuse").find("fused") != std::string::npos);
  CHECK_VERDICT("the text",
                mentions(plan.text(), "simplify order_products schedule_streams plan_memory"));
}

TEST_CASE_FIXTURE(Explained, "kernel sources are shown on request, or why there are none") {
  const auto e = repeat(9, b, [](auto y) { return sin(y); });
  CHECK(json_of(explain(e, {Device::cuda}))["kernels"].empty());
  CHECK_VERDICT(
      "the note",
      mentions(json_of(explain(e, {.target = Device::cpu, .kernel_sources = true}))["notes"].dump(),
               "only cuda"));

  const Json plan = json_of(explain(e, {.target = Device::cuda, .kernel_sources = true}));
  if (plan["kernels"].empty()) {
    const bool is_vendor_only = plan["target"] == "cuda, vendor only";
    CHECK_VERDICT("the note", mentions(plan["notes"].dump(),
                                       is_vendor_only ? "compiled" : "built without CUDA"));
    return;
  }
  CHECK(plan["kernels"].back()["steps"].back() == step_of(plan, "loop")["steps"].back()["number"]);
  CHECK_VERDICT("the source",
                mentions(plan["kernels"].back()["source"].get<std::string>(), "__global__ sin"));
}

}  // namespace
}  // namespace lazysparse::test
