miscue_program(throughput_benchmark SOURCES baseline.cpp main.cpp
    DEPENDS miscue_judge miscue_plan miscue_reports)
add_dependencies(throughput_benchmark miscue)
