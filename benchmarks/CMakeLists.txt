find_package(benchmark REQUIRED)

# The peers' libraries are loaded at first use, so that the program starts without any of them.
file(GLOB sources CONFIGURE_DEPENDS *.cpp matrices/*.cpp suites/*.cpp peers/*.cpp)
add_executable(lazysparse_benchmarks
  ${sources} ${PROJECT_SOURCE_DIR}/runtime/loading/loaded_library.cpp)
# OpenMP gives Eigen as many threads as the library has.
target_link_libraries(lazysparse_benchmarks PRIVATE
  lazysparse::lazysparse benchmark::benchmark Eigen3::Eigen fmt::fmt OpenMP::OpenMP_CXX
  ZLIB::ZLIB lazysparse_suitesparse_headers ${CMAKE_DL_LIBS})
if(LAZYSPARSE_WITH_CUDA)
  file(GLOB cuda_peers CONFIGURE_DEPENDS peers/cuda/*.cpp peers/cuda/*.cu)
  target_sources(lazysparse_benchmarks PRIVATE ${cuda_peers})
  target_compile_definitions(lazysparse_benchmarks PRIVATE
    LAZYSPARSE_WITH_CUDA DISABLE_CUSOLVER_DEPRECATED DISABLE_CUSPARSE_DEPRECATED)
  target_link_libraries(lazysparse_benchmarks PRIVATE
    lazysparse_cuda_headers lazysparse_cudss_headers CUDA::cudart_static)
endif()
lazysparse_set_compile_options(lazysparse_benchmarks)
lazysparse_join_folders(lazysparse_benchmarks)

# The smallest cases, for their checks of the results. No test depends on a time.
set(smallest "_100x100[_/]|^overhead")
find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
  lazysparse_add_smoke_test(benchmarks Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py
    --program=$<TARGET_FILE:lazysparse_benchmarks> --filter=${smallest} --no-cupy
    --output=${CMAKE_CURRENT_BINARY_DIR}/smoke)
else()
  lazysparse_add_smoke_test(benchmarks lazysparse_benchmarks --benchmark_filter=${smallest})
endif()

add_executable(lazysparse_choices
  choices/main.cpp choices/problem.cpp ${PROJECT_SOURCE_DIR}/tests/support/model_problems.cpp)
lazysparse_set_compile_options(lazysparse_choices)
target_compile_options(lazysparse_choices PRIVATE -O1)
target_link_libraries(lazysparse_choices PRIVATE lazysparse::lazysparse fmt::fmt)
lazysparse_add_smoke_test(choices lazysparse_choices --side=10 --only=Stokes)

add_executable(lazysparse_soak soak/main.cpp)
lazysparse_set_compile_options(lazysparse_soak)
target_compile_options(lazysparse_soak PRIVATE -O1)
target_link_libraries(lazysparse_soak PRIVATE lazysparse::lazysparse fmt::fmt)
if(LAZYSPARSE_WITH_CUDA)
  target_compile_definitions(lazysparse_soak PRIVATE LAZYSPARSE_WITH_CUDA)
  target_link_libraries(lazysparse_soak PRIVATE lazysparse_cuda_headers CUDA::cudart_static)
endif()
lazysparse_add_smoke_test(soak lazysparse_soak 2000)
