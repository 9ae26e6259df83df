# The manual and licences of an installation, and the tarball that `cpack` makes of it.
install(FILES LICENSE README.md DESTINATION share/doc/miscue)
install(DIRECTORY docs DESTINATION share/doc/miscue)

# These are compiled into the program, and their licences ask that a copy carry their notices.
foreach(library IN ITEMS libcli11 libfmt libpugixml libtomlplusplus libxxhash libzstd nlohmann-json3)
    file(REAL_PATH /usr/share/doc/${library}-dev/copyright notice)
    install(FILES "${notice}" DESTINATION share/doc/miscue/notices RENAME ${library} OPTIONAL)
endforeach()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "miscue-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CHECKSUM SHA256)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/open_tarball.cmake")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
