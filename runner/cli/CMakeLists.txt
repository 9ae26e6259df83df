find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
miscue_program(miscue SOURCES ${sources}
    DEPENDS miscue_bisect miscue_bundle miscue_campaign miscue_check miscue_config miscue_crosscheck
        miscue_history miscue_install miscue_pack miscue_reduce miscue_reports miscue_scan miscue_stored
        miscue_submit miscue_upgrade CLI11::CLI11)
target_compile_definitions(miscue PRIVATE MISCUE_VERSION="${PROJECT_VERSION}")
add_dependencies(miscue miscue_cases miscue_runtime miscue_source_worker)
install(TARGETS miscue RUNTIME DESTINATION bin)

function(miscue_completion shell folder name)
    set(script "${CMAKE_CURRENT_BINARY_DIR}/completion.${shell}")
    add_custom_command(TARGET miscue POST_BUILD
        COMMAND "$<TARGET_FILE:miscue>" completion ${shell} > "${script}" BYPRODUCTS "${script}" VERBATIM)
    install(FILES "${script}" DESTINATION share/${folder} RENAME ${name})
endfunction()
miscue_completion(bash bash-completion/completions miscue)
miscue_completion(zsh zsh/site-functions _miscue)
miscue_completion(fish fish/vendor_completions.d miscue.fish)
