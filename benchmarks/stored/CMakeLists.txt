miscue_program(stored_benchmark SOURCES main.cpp DEPENDS miscue_reports)
add_dependencies(stored_benchmark miscue)
