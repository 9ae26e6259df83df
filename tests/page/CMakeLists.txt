miscue_library(page_samples SOURCES samples.cpp DEPENDS miscue_reports)
miscue_test(page LABEL unit SOURCES exhibits_test.cpp pages_test.cpp
    DEPENDS miscue_judge miscue_page_samples)
miscue_test(report_command LABEL cli SOURCES report_command_test.cpp DEPENDS miscue_sandbox)
miscue_test(planted_picture LABEL nvcc SOURCES planted_picture_test.cpp DEPENDS miscue_sandbox)

miscue_program(write_sample_page SOURCES write_sample_page.cpp DEPENDS miscue_page_samples)
add_test(NAME page.in_chromium
    COMMAND "${MISCUE_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/chromium_test.py"
        $<TARGET_FILE:write_sample_page>)
set_tests_properties(page.in_chromium PROPERTIES LABELS browser SKIP_RETURN_CODE 77 TIMEOUT 900)
