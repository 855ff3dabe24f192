# bin/lazysparse. The target has another name, since the library has that one.

find_package(CLI11 2 REQUIRED)

add_executable(lazysparse_cli ${cli_sources})
lazysparse_set_compile_options(lazysparse_cli)
set_target_properties(lazysparse_cli PROPERTIES OUTPUT_NAME lazysparse)
target_compile_definitions(lazysparse_cli PRIVATE LAZYSPARSE_VERSION="${PROJECT_VERSION}")
target_link_libraries(lazysparse_cli PRIVATE lazysparse::lazysparse CLI11::CLI11 fmt::fmt)
# The tool only parses and calls the library, and CLI11 is slow to optimise.
target_compile_options(lazysparse_cli PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
