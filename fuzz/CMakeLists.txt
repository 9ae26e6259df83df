add_subdirectory(operations)
add_subdirectory(language)
