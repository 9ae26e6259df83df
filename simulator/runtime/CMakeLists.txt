miscue_library(runtime_state SOURCES
    address_plan.cpp block.cpp call_stack.cpp device_figures.cpp fatbin.cpp host_faults.cpp
    launches.cpp memory.cpp modules.cpp reach.cpp runtime.cpp streams.cpp supervisor.cpp
    transfers.cpp work_order.cpp
    DEPENDS miscue_channel)
set_target_properties(miscue_runtime_state PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

add_library(miscue_runtime SHARED
    api/allocating.cpp api/copying.cpp api/devices.cpp api/errors.cpp api/events.cpp api/graphs.cpp
    api/kernels.cpp api/pools.cpp api/registration.cpp api/streaming.cpp)
target_link_libraries(miscue_runtime PRIVATE miscue_runtime_state)
# The user's program has a C++ library of its own, and may replace `operator new`.
target_link_options(miscue_runtime PRIVATE -static-libstdc++ -static-libgcc
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" LINKER:--no-undefined
    LINKER:-Bsymbolic)
set_target_properties(miscue_runtime PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib/miscue"
    LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

configure_file(toolkit/device_properties.cpp
    "${CMAKE_BINARY_DIR}/share/miscue/runtime/device_properties.cpp" COPYONLY)
install(TARGETS miscue_runtime LIBRARY DESTINATION lib/miscue)
install(FILES toolkit/device_properties.cpp DESTINATION share/miscue/runtime)
