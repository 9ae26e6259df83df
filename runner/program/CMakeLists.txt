miscue_library(program_build
    SOURCES build_answer.cpp builder.cpp compiled_file.cpp controls.cpp diagnostics.cpp edits.cpp
        flags.cpp linker.cpp mistakes.cpp options.cpp passed_flags.cpp places.cpp plain_cpp.cpp
        refusal.cpp scratch_folder.cpp shell_words.cpp variant.cpp workshop.cpp
    DEPENDS miscue_build miscue_matrix miscue_program_cases miscue_results miscue_support
        miscue_tokens)
