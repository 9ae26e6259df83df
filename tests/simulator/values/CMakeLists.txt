miscue_test(ptx_values LABEL unit
    SOURCES evaluate.cpp lookup_test.cpp results_test.cpp table_test.cpp
    DEPENDS miscue_awkward_values miscue_ptx_values)
