miscue_library(awkward_values SOURCES awkward_values.cpp DEPENDS miscue_sim_math)

find_library(MPFR_LIBRARY mpfr REQUIRED)
miscue_test(sim_math LABEL unit
    SOURCES arithmetic_test.cpp conversion_test.cpp oracle.cpp
    DEPENDS miscue_awkward_values ${MPFR_LIBRARY})
