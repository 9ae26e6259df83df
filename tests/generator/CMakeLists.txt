file(GLOB generator_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" test_*.py)
foreach(file IN LISTS generator_tests)
    string(REGEX REPLACE "^test_(.*)\\.py$" "generator.\\1" name "${file}")
    add_test(NAME ${name}
        COMMAND "${MISCUE_PYTHON}" -B -m unittest "tests/generator/${file}"
        WORKING_DIRECTORY "${MISCUE_SOURCE_DIR}")
    set_tests_properties(${name} PROPERTIES LABELS generator TIMEOUT 300)
endforeach()
