miscue_library(sass_syntax
    SOURCES
        syntax/cubin.cpp
        syntax/listing.cpp
        syntax/statement.cpp
        tables/archs.cpp
        tables/forms.cpp)
miscue_library(sass_machine
    SOURCES
        decode/decoder.cpp
        execute/basic_steps.cpp
        execute/convergence.cpp
        execute/environment.cpp
        execute/kernel.cpp
        execute/machine.cpp
        execute/program.cpp
    DEPENDS miscue_sass_syntax miscue_sim_core)
miscue_library(sass_values
    SOURCES
        values/approximate_forms.cpp
        values/bit_forms.cpp
        values/convert_forms.cpp
        values/float_forms.cpp
        values/half_forms.cpp
        values/integer_forms.cpp
        values/move_forms.cpp
        values/packed_forms.cpp
        values/warp_forms.cpp
    DEPENDS miscue_sass_machine)
# Nothing reads errno or the host's float flags, and keeping them would stop loops vectorising.
target_compile_options(miscue_sass_values PRIVATE
    -fno-math-errno -fno-trapping-math $<$<NOT:$<CONFIG:Debug>>:-O3>)
miscue_library(sim_sass
    SOURCES
        instructions/addressing.cpp
        instructions/atomic_forms.cpp
        instructions/control_forms.cpp
        instructions/memory_forms.cpp
        instructions/sync_forms.cpp
        instructions/system_forms.cpp
        link.cpp
        simulate.cpp
    DEPENDS miscue_sass_values)
