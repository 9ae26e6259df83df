miscue_program(scan_benchmark SOURCES main.cpp DEPENDS miscue_matrix)
target_compile_definitions(scan_benchmark PRIVATE MISCUE_CMAKE="${CMAKE_COMMAND}")
add_dependencies(scan_benchmark miscue)
