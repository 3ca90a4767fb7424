# Whatever is installed finds the rest relative to itself, so the tree can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS pmu64 EXPORT pmu64)
install(DIRECTORY include/pmu64 TYPE INCLUDE)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pmu64)
install(EXPORT pmu64 NAMESPACE pmu64:: FILE pmu64Targets.cmake DESTINATION ${config_folder})
write_basic_package_version_file(pmu64ConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES packaging/pmu64Config.cmake ${CMAKE_CURRENT_BINARY_DIR}/pmu64ConfigVersion.cmake
        DESTINATION ${config_folder})

file(RELATIVE_PATH pkgconfig_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(runtime_libraries "")
if(NOT PMU64_SHARED)
  set(runtime_libraries " -lstdc++ -lm")
endif()
configure_file(packaging/pmu64.pc.in pmu64.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/pmu64.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT PMU64_BUILD_MONITOR)
  return()
endif()

if(PMU64_SHARED)
  file(RELATIVE_PATH program_to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(pmu64_monitor PROPERTIES INSTALL_RPATH "$ORIGIN/${program_to_library}")
endif()
install(TARGETS pmu64_monitor COMPONENT pmu64_monitor)
install(FILES packaging/pmu64.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT pmu64_monitor)
install(FILES packaging/pmu64.bash RENAME pmu64 COMPONENT pmu64_monitor
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

if(CMAKE_CROSSCOMPILING)
  cmake_path(GET CMAKE_TOOLCHAIN_FILE STEM abi)
  set(name pmu64-${PROJECT_VERSION}-${abi})
  add_custom_target(pmu64_tarball
      COMMAND ${CMAKE_COMMAND} --install . --component pmu64_monitor --strip --prefix ${name}
      COMMAND ${CMAKE_COMMAND} -E tar czf ${name}.tar.gz ${name}
      WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
      DEPENDS pmu64_monitor
      VERBATIM)
endif()
