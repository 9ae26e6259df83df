miscue_program(crashing_cicc SOURCES crashing_cicc.cpp DEPENDS miscue_support)
target_compile_options(crashing_cicc PRIVATE -O0 -fno-sanitize=all)

miscue_test(reduce LABEL unit
    SOURCES crash_test.cpp headers_test.cpp passes_test.cpp search_test.cpp syntax_test.cpp
    DEPENDS miscue_reduce)
add_dependencies(reduce_test crashing_cicc)

miscue_test(reduce_toolchain LABEL nvcc SOURCES command_test.cpp wrong_code_test.cpp
    DEPENDS miscue_reduce miscue_sandbox)
