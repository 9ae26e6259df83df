find_package(GTest REQUIRED)
miscue_library(parsers
    SOURCES case_header.cpp cuda_text.cpp elf_writer.cpp host_files.cpp machine_code.cpp
        pack_table.cpp parser.cpp ptx.cpp shell_words.cpp ../simulator/ptx_kernel.cpp
    DEPENDS miscue_pack_archive miscue_program_build miscue_program_cases miscue_reduce_passes
        miscue_runtime_state miscue_sim_ptx miscue_sim_sass miscue_source GTest::gmock)
target_compile_options(miscue_parsers PRIVATE -O0)
target_compile_definitions(miscue_parsers PRIVATE MISCUE_SOURCE_DIR="${MISCUE_SOURCE_DIR}")

miscue_test(parsers LABEL unit SOURCES property_test.cpp DEPENDS miscue_parsers)
