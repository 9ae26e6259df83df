miscue_library(ptx_values
    SOURCES
        approximate_ops.cpp
        bit_ops.cpp
        carry_ops.cpp
        compare_ops.cpp
        convert_ops.cpp
        float_ops.cpp
        integer_ops.cpp
        modifiers.cpp
        pack_ops.cpp
        sign_ops.cpp
        syntax.cpp
        value_op.cpp
        video_ops.cpp
    DEPENDS miscue_sim_math)
# Nothing reads errno or the host's float flags, and keeping them would stop loops vectorising.
target_compile_options(miscue_ptx_values PRIVATE
    -fno-math-errno -fno-trapping-math $<$<NOT:$<CONFIG:Debug>>:-O3>)
