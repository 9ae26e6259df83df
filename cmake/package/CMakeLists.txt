# What `find_package(miscue)` loads. A build folder is laid out as an installation, so it gets a copy.
include(CMakePackageConfigHelpers)

file(GLOB shipped CONFIGURE_DEPENDS RELATIVE "${MISCUE_SOURCE_DIR}/cases" "${MISCUE_SOURCE_DIR}/cases/*/*")
list(FILTER shipped INCLUDE REGEX "/family\\.toml$|\\.cu$")
list(TRANSFORM shipped REPLACE "/.*" "" OUTPUT_VARIABLE families)
list(REMOVE_DUPLICATES families)

set(package "${CMAKE_BINARY_DIR}/lib/cmake/miscue")
configure_file(miscueConfig.cmake.in "${package}/miscueConfig.cmake" @ONLY)
configure_file(miscueAddTests.cmake "${package}/" COPYONLY)
configure_file(run-test "${package}/" COPYONLY)
write_basic_package_version_file("${package}/miscueConfigVersion.cmake"
    COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(DIRECTORY "${package}" DESTINATION lib/cmake PATTERN run-test EXCLUDE)
install(PROGRAMS run-test DESTINATION lib/cmake/miscue)
