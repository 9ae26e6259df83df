find_package(GTest REQUIRED)
miscue_library(sandbox SOURCES sandbox.cpp
    DEPENDS miscue_fake_answers miscue_manifest miscue_matrix GTest::gmock)
target_compile_options(miscue_sandbox PRIVATE -O0)
set(cases "${CMAKE_BINARY_DIR}/share/miscue/cases")
set(toy_manifest "${CMAKE_BINARY_DIR}/toy-manifest.json")
add_custom_command(OUTPUT "${toy_manifest}"
    COMMAND "${MISCUE_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/toy_manifest.py" "${cases}" "${toy_manifest}"
    DEPENDS toy_manifest.py miscue_cases "${cases}/manifest.json" VERBATIM)
add_custom_target(toy_suite DEPENDS "${toy_manifest}")
add_dependencies(miscue_sandbox miscue fake_driver fake_nvcc planting_nvcc toy_suite)

miscue_test(cli LABEL cli
    SOURCES building_test.cpp running_test.cpp stopping_test.cpp usage_test.cpp
    DEPENDS miscue_sandbox)
miscue_test(toolchain LABEL nvcc SOURCES own_cases_test.cpp planted_test.cpp real_nvcc_test.cpp
    sass_run_test.cpp DEPENDS miscue_sandbox)
miscue_test(users_files LABEL nvcc SOURCES odd_paths_test.cpp saved_files_test.cpp
    DEPENDS miscue_sandbox)
miscue_test(program_cases LABEL unit SOURCES case_header_test.cpp program_verdict_test.cpp
    DEPENDS miscue_program_verdict)
