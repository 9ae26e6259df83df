miscue_test(faults LABEL cli
    SOURCES cache_test.cpp changes_test.cpp killed_test.cpp limits_test.cpp shortage_test.cpp
    DEPENDS miscue_sandbox miscue_cache miscue_program_cases)
miscue_test(real_faults LABEL nvcc SOURCES real_nvcc_test.cpp DEPENDS miscue_sandbox)
