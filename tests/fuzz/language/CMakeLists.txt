miscue_test(fuzz_language LABEL unit
    SOURCES edit_test.cpp expectation_test.cpp generate_test.cpp oracle_test.cpp
    DEPENDS miscue_fuzz_language)
