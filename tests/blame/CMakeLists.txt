miscue_test(mask LABEL unit SOURCES mask_test.cpp DEPENDS miscue_compare)
miscue_test(blame LABEL nvcc SOURCES check_command_test.cpp machine_code_test.cpp sass_test.cpp
    DEPENDS miscue_check miscue_sandbox)
