miscue_test(reference LABEL unit
    SOURCES
        apron_test.cpp
        arithmetic_test.cpp
        growcut_test.cpp
        manifest_test.cpp
        random_test.cpp
        reinterpret_test.cpp
        shared_minmax_test.cpp
        struct_split_test.cpp
    DEPENDS miscue_reference)
add_dependencies(reference_test miscue_cases)
