miscue_program(simulator_benchmark SOURCES main.cpp
    DEPENDS miscue_judge miscue_reports miscue_sim_ptx)
add_dependencies(simulator_benchmark miscue_cases)
