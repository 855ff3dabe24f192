# What run.py needs beside the tests.
add_executable(planted_fault planted_fault.cu)
lazysparse_set_compile_options(planted_fault)
target_link_libraries(planted_fault PRIVATE CUDA::cudart_static)

add_library(short_waits MODULE short_waits.cpp)
lazysparse_set_compile_options(short_waits)
