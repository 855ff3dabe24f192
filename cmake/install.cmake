# The installed package. It holds no absolute path of its own, so it can be moved.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lazysparse)

install(TARGETS lazysparse EXPORT lazysparse-targets)
install(EXPORT lazysparse-targets NAMESPACE lazysparse:: DESTINATION ${package_folder})
install(DIRECTORY include/lazysparse TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

if(TARGET lazysparse_cli)
  install(TARGETS lazysparse_cli)
endif()

get_target_property(LAZYSPARSE_LIBRARY_TYPE lazysparse TYPE)
file(RELATIVE_PATH package_to_include
     ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/lazysparse ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/lazysparse-config.cmake.in package/lazysparse-config.cmake @ONLY)
# A program written against one release works with every later one.
write_basic_package_version_file(package/lazysparse-config-version.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/lazysparse-config.cmake
              ${PROJECT_BINARY_DIR}/package/lazysparse-config-version.cmake
        DESTINATION ${package_folder})

# Only one kind of library is installed, so a static one names what it needs without --static.
set(needed_packages "")
set(needed_libraries "")
if(LAZYSPARSE_LIBRARY_TYPE STREQUAL "STATIC_LIBRARY")
  set(needed_packages "fmt zlib")
  if(LAZYSPARSE_WITH_CUDA)
    set(needed_libraries -L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -lrt)
  endif()
  list(APPEND needed_libraries ${OpenMP_CXX_LIBRARIES} -pthread)
  # These two are found by name, also on another machine.
  list(TRANSFORM needed_libraries REPLACE "^/.*/lib(gomp|pthread)\\.(so|a)$" "-l\\1")
  foreach(library IN LISTS CMAKE_DL_LIBS CMAKE_CXX_IMPLICIT_LINK_LIBRARIES)
    if(library MATCHES "^(dl|m|(std)?c\\+\\+)$")  # a C or Fortran compiler links the others itself
      list(APPEND needed_libraries -l${library})
    endif()
  endforeach()
  list(JOIN needed_libraries " " needed_libraries)
endif()
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/lazysparse.pc.in package/lazysparse.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/lazysparse.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
