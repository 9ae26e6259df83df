add_subdirectory(math)
add_subdirectory(core)
add_subdirectory(ptx/values)
add_subdirectory(ptx)
