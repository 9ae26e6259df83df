file(GLOB family_files CONFIGURE_DEPENDS "${MISCUE_SOURCE_DIR}/cases/*/family.toml")
foreach(family_file IN LISTS family_files)
    cmake_path(GET family_file PARENT_PATH folder)
    cmake_path(GET folder FILENAME family)
    foreach(engine IN ITEMS ptx gpu)
        add_test(NAME families.${family}.${engine}
            COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run-family" $<TARGET_FILE:miscue> ${engine}
                ${family} "${CMAKE_CURRENT_BINARY_DIR}")
        set_tests_properties(families.${family}.${engine} PROPERTIES
            LABELS "family;${family};${engine}" SKIP_RETURN_CODE 77 TIMEOUT 1200)
    endforeach()
endforeach()
