miscue_test(base LABEL unit SOURCES process_test.cpp task_pool_test.cpp text_test.cpp tokens_test.cpp
    DEPENDS miscue_support miscue_tokens nlohmann_json::nlohmann_json)

add_test(NAME base.layers COMMAND "${MISCUE_PYTHON}" -B -m unittest tests/base/test_layers.py
    WORKING_DIRECTORY "${MISCUE_SOURCE_DIR}")
set_tests_properties(base.layers PROPERTIES LABELS unit)
