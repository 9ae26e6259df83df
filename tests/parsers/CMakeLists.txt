find_package(GTest REQUIRED)
miscue_library(parsers
    SOURCES case_header.cpp cuda_text.cpp elf_writer.cpp host_files.cpp machine_code.cpp
        pack_table.cpp parser.cpp ptx.cpp shell_words.cpp ../simulator/ptx_kernel.cpp
    DEPENDS miscue_pack_archive miscue_program_build miscue_program_cases miscue_reduce_passes
        miscue_runtime_state miscue_sim_ptx miscue_sim_sass miscue_source GTest::gmock)
target_compile_options(miscue_parsers PRIVATE -O0)
target_compile_definitions(miscue_parsers PRIVATE MISCUE_SOURCE_DIR="${MISCUE_SOURCE_DIR}")

miscue_test(parsers LABEL unit SOURCES property_test.cpp DEPENDS miscue_parsers)

if(MISCUE_SANITIZE)
    # libFuzzer is guided by the coverage of these.
    foreach(library IN ITEMS pack_archive program_build program_cases ptx_values reduce_passes
            reduce_syntax runtime_state sass_machine sass_syntax sass_values sim_ptx sim_sass source
            tokens)
        target_compile_options(miscue_${library} PRIVATE -fsanitize=fuzzer-no-link)
    endforeach()
    # Optimising takes three times as long, which only the busiest libraries win back.
    foreach(library IN ITEMS reduce_syntax sass_syntax sim_core sim_math sim_ptx tokens)
        target_compile_options(miscue_${library} PRIVATE -O1)
    endforeach()

    miscue_program(parser_fuzzer SOURCES fuzzer.cpp DEPENDS miscue_parsers)
    target_link_options(parser_fuzzer PRIVATE -fsanitize=fuzzer)
    add_dependencies(unit_tests parser_fuzzer)
    add_test(NAME parsers.fuzzer_starts COMMAND parser_fuzzer --parser=shell-words -seed=1 -runs=500)
    set_tests_properties(parsers.fuzzer_starts PROPERTIES LABELS unit)
endif()
