# bin/lazysparse. The target has another name, since the library has that one.

find_package(CLI11 2 REQUIRED)

file(GLOB cli_sources CONFIGURE_DEPENDS tools/cli/*.cpp)
add_executable(lazysparse_cli ${cli_sources})
set_target_properties(lazysparse_cli PROPERTIES OUTPUT_NAME lazysparse)
target_compile_definitions(lazysparse_cli PRIVATE LAZYSPARSE_VERSION="${PROJECT_VERSION}")
# The library exports neither its text layer nor its reader, so the tool links its objects.
target_sources(lazysparse_cli PRIVATE ${LAZYSPARSE_OBJECTS})
target_link_libraries(lazysparse_cli PRIVATE CLI11::CLI11 ${LAZYSPARSE_LINK_LIBRARIES})

lazysparse_set_compile_options(lazysparse_cli)
lazysparse_join_folders(lazysparse_cli)
# It only parses and calls the library, and CLI11 is slow to optimise.
target_compile_options(lazysparse_cli PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
