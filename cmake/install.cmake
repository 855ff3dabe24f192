# The installed package. It holds no absolute path of its own, so it can be moved.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lazysparse)

install(TARGETS lazysparse EXPORT lazysparse-targets)
install(EXPORT lazysparse-targets NAMESPACE lazysparse:: DESTINATION ${package_folder})
install(DIRECTORY include/lazysparse TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

if(TARGET lazysparse_cli)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET lazysparse_cli APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  install(TARGETS lazysparse_cli)
endif()

get_target_property(LAZYSPARSE_LIBRARY_TYPE lazysparse TYPE)
configure_file(cmake/lazysparse-config.cmake.in package/lazysparse-config.cmake @ONLY)
write_basic_package_version_file(package/lazysparse-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/lazysparse-config.cmake
              ${PROJECT_BINARY_DIR}/package/lazysparse-config-version.cmake
        DESTINATION ${package_folder})
