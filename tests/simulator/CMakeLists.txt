add_subdirectory(math)
add_subdirectory(values)

miscue_test(simulator LABEL unit
    SOURCES
        control_test.cpp
        memory_test.cpp
        ptx_kernel.cpp
    DEPENDS miscue_sim_ptx)
