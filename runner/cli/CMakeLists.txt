find_package(CLI11 REQUIRED)

miscue_program(miscue
    SOURCES command_line.cpp doctor_command.cpp list_command.cpp main.cpp run_command.cpp
        workspace.cpp
    DEPENDS miscue_config miscue_reports CLI11::CLI11)
target_compile_definitions(miscue PRIVATE MISCUE_VERSION="${PROJECT_VERSION}")
add_dependencies(miscue miscue_cases)
install(TARGETS miscue RUNTIME DESTINATION bin)
