miscue_test(scan LABEL unit SOURCES project_test.cpp resources_test.cpp DEPENDS miscue_scan)
miscue_test(scan_toolchain LABEL nvcc SOURCES cmake_test.cpp command_test.cpp upgrade_test.cpp
    DEPENDS miscue_sandbox)
target_compile_definitions(scan_toolchain_test PRIVATE MISCUE_CMAKE="${CMAKE_COMMAND}")
