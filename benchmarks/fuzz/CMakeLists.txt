miscue_program(fuzz_benchmark SOURCES main.cpp DEPENDS miscue_campaign)
add_dependencies(fuzz_benchmark miscue)
