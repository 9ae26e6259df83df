miscue_program(fake_nvcc SOURCES fake_nvcc.cpp DEPENDS miscue_support)
miscue_program(planting_nvcc SOURCES planting_nvcc.cpp DEPENDS miscue_support)
miscue_library(fake_answers SOURCES fake_answers.cpp DEPENDS miscue_manifest)

add_library(fake_driver SHARED fake_driver.cpp)
target_link_libraries(fake_driver PRIVATE miscue_settings)
set_target_properties(fake_driver PROPERTIES
    OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/fake-driver")

foreach(fake IN ITEMS fake_nvcc planting_nvcc fake_driver)
    target_compile_options(${fake} PRIVATE -O0)
endforeach()
