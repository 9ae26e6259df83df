miscue_test(crosscheck LABEL nvcc SOURCES command_test.cpp match_test.cpp
    DEPENDS miscue_crosscheck miscue_sandbox)
