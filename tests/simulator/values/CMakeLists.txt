miscue_test(ptx_values LABEL unit
    SOURCES evaluate.cpp lookup_test.cpp results_test.cpp table_test.cpp
    DEPENDS miscue_awkward_values miscue_ptx_values)
miscue_test(instruction_docs LABEL unit SOURCES instruction_docs_test.cpp
    DEPENDS miscue_sim_ptx miscue_support)
