miscue_test(package LABEL cli SOURCES add_tests_test.cpp help_test.cpp nightly_test.cpp
    DEPENDS miscue_sandbox)
miscue_test(example LABEL nvcc SOURCES example_test.cpp tarball_test.cpp DEPENDS miscue_sandbox)
foreach(program IN ITEMS package_test example_test)
    target_compile_definitions(${program} PRIVATE
        CMAKE_PROGRAM="${CMAKE_COMMAND}" CTEST_PROGRAM="${CMAKE_CTEST_COMMAND}"
        CPACK_PROGRAM="${CMAKE_CPACK_COMMAND}" MISCUE_VERSION="${PROJECT_VERSION}")
endforeach()
