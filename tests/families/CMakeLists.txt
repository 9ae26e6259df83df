file(GLOB family_files CONFIGURE_DEPENDS "${MISCUE_SOURCE_DIR}/cases/*/family.toml")
foreach(family_file IN LISTS family_files)
    cmake_path(GET family_file PARENT_PATH folder)
    cmake_path(GET folder FILENAME family)
    foreach(engine IN ITEMS ptx sass gpu)
        add_test(NAME families.${family}.${engine}
            COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run-family" $<TARGET_FILE:miscue> ${engine}
                ${family} "${CMAKE_CURRENT_BINARY_DIR}")
        set_tests_properties(families.${family}.${engine} PROPERTIES
            LABELS "family;${family};${engine}" SKIP_RETURN_CODE 77 TIMEOUT 1200)
    endforeach()
endforeach()

function(add_program_test name)
    add_test(NAME programs.${name}
        COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run-programs" $<TARGET_FILE:miscue>
            "${CMAKE_CURRENT_BINARY_DIR}/programs/${name}" ${ARGN})
    set_tests_properties(programs.${name} PROPERTIES
        LABELS "nvcc;program" SKIP_RETURN_CODE 77 TIMEOUT 1200)
endfunction()

# The shipped program and build cases, in all their profiles.
file(GLOB shipped CONFIGURE_DEPENDS RELATIVE "${MISCUE_SOURCE_DIR}/cases"
    "${MISCUE_SOURCE_DIR}/cases/*/*.cu" "${MISCUE_SOURCE_DIR}/cases/*/*.cpp")
foreach(file IN LISTS shipped)
    cmake_path(REMOVE_EXTENSION file OUTPUT_VARIABLE name)
    string(REPLACE "/" "." name "${name}")
    add_program_test(${name} "${MISCUE_SOURCE_DIR}/cases/${file}")
endforeach()

# The programs whose headers say what a check must answer. A mistake and its twin are one test.
set(answers "${MISCUE_SOURCE_DIR}/tests/check/programs")
file(GLOB programs CONFIGURE_DEPENDS RELATIVE "${answers}"
    "${answers}/mistakes/*" "${answers}/varying/*" "${answers}/breadth/*")
foreach(program IN LISTS programs)
    cmake_path(REMOVE_EXTENSION program OUTPUT_VARIABLE name)
    string(REPLACE "/" "." name "${name}")
    string(REPLACE "mistakes/" "mended/" twin "${program}")
    add_program_test(${name} "${answers}/${program}" "${answers}/${twin}"
        --profile default --arch sm_90)
endforeach()
