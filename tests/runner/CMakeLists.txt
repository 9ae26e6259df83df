miscue_test(runner LABEL unit
    SOURCES cache_test.cpp compare_test.cpp failure_test.cpp isolate_test.cpp matrix_test.cpp
    DEPENDS miscue_judge)
