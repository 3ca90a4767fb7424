# Whatever is installed finds the rest relative to itself, so the tree can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS pmu64 EXPORT pmu64)
if(PMU64_BUILD_PROFILE)
  install(TARGETS pmu64_profile EXPORT pmu64)
endif()
install(DIRECTORY include/pmu64 TYPE INCLUDE)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pmu64)
install(EXPORT pmu64 NAMESPACE pmu64:: FILE pmu64Targets.cmake DESTINATION ${config_folder})
write_basic_package_version_file(pmu64ConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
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
if(PMU64_BUILD_PROFILE)
  set(profile_libraries "")
  if(NOT PMU64_SHARED)
    list(JOIN pmu64_profile_libraries_files " " profile_libraries)
  endif()
  configure_file(packaging/pmu64-profile.pc.in pmu64-profile.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/pmu64-profile.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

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
  # A static program carries its libraries, and so must carry their notices.
  set(notices ${CMAKE_INSTALL_DATADIR}/doc/pmu64)
  install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${notices} COMPONENT pmu64_monitor)
  if(pmu64_library_root)
    install(DIRECTORY ${pmu64_library_root}/licences DESTINATION ${notices} OPTIONAL
            COMPONENT pmu64_monitor)
  endif()
  cmake_path(GET CMAKE_TOOLCHAIN_FILE STEM abi)
  set(name pmu64-${PROJECT_VERSION}-${abi})
  add_custom_target(pmu64_tarball
      COMMAND ${CMAKE_COMMAND} --install . --component pmu64_monitor --strip --prefix ${name}
      COMMAND ${CMAKE_COMMAND} -E tar czf ${name}.tar.gz ${name}
      WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
      DEPENDS pmu64_monitor
      VERBATIM)
endif()
