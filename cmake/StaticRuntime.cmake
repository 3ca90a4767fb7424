# Links into abiparity all that it would load but the C library, so that it runs on other systems.
target_link_options(abiparity PRIVATE -static-libstdc++ -static-libgcc)

find_library(ABIPARITY_STATIC_ZLIB libz.a REQUIRED)
find_library(ABIPARITY_STATIC_ZSTD libzstd.a REQUIRED)
get_property(needs TARGET LLVMSupport PROPERTY INTERFACE_LINK_LIBRARIES)
list(TRANSFORM needs REPLACE "^ZLIB::ZLIB$" ${ABIPARITY_STATIC_ZLIB})
list(TRANSFORM needs REPLACE "^zstd::libzstd_shared$" ${ABIPARITY_STATIC_ZSTD})
set_target_properties(LLVMSupport PROPERTIES INTERFACE_LINK_LIBRARIES "${needs}")

# The program then carries those libraries, and so must carry their notices.
execute_process(COMMAND g++ -dumpversion OUTPUT_VARIABLE gcc OUTPUT_STRIP_TRAILING_WHITESPACE)
foreach(package llvm-${LLVM_VERSION_MAJOR}-dev gcc-${gcc}-base zlib1g-dev libzstd-dev libcli11-dev
                libcadical-dev)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES ${notice} RENAME ${package} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences
          COMPONENT abiparity OPTIONAL)
endforeach()
