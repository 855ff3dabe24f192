find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(lazysparse_benchmarks ${sources})
lazysparse_set_compile_options(lazysparse_benchmarks)
lazysparse_join_folders(lazysparse_benchmarks)
# OpenMP gives Eigen as many threads as the library has.
target_link_libraries(lazysparse_benchmarks PRIVATE
  lazysparse::lazysparse benchmark::benchmark Eigen3::Eigen fmt::fmt OpenMP::OpenMP_CXX)

# The smallest cases, for their checks of the results. No test depends on a time.
lazysparse_add_smoke_test(benchmarks lazysparse_benchmarks "--benchmark_filter=_100x100[_/]")
