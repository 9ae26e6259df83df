add_subdirectory(operations)
add_subdirectory(language)
add_subdirectory(campaign)
