miscue_library(fuzz_operations
    SOURCES conversions.cpp float_meaning.cpp float_operations.cpp idioms.cpp integer_intrinsics.cpp
        integer_meaning.cpp integer_operators.cpp narrow_floats.cpp simd_intrinsics.cpp table.cpp
        types.cpp
    DEPENDS miscue_sim_math miscue_support)
