include(CMakePackageConfigHelpers)

# A component of its own, which scripts/release packs without pmu64.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME abiparity)
install(TARGETS abiparity EXPORT abiparity)
install(FILES packaging/abiparity.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/abiparity.bash RENAME abiparity
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)

# A program serves a project that builds for any target.
set(config_folder ${CMAKE_INSTALL_DATADIR}/cmake/abiparity)
install(EXPORT abiparity NAMESPACE abiparity:: FILE abiparityTargets.cmake
        DESTINATION ${config_folder})
write_basic_package_version_file(abiparityConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES packaging/abiparityConfig.cmake ${PROJECT_SOURCE_DIR}/cmake/AbiparityCheck.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/abiparityConfigVersion.cmake
        DESTINATION ${config_folder})
