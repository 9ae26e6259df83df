find_package(pugixml REQUIRED)
# The static library keeps the program free of shared ones, but not every distribution has it.
if(TARGET pugixml::static)
    set(pugixml_target pugixml::static)
else()
    set(pugixml_target pugixml::pugixml)
endif()

# The page's scripts share one scope, in this order.
set(page_scripts dom.js data.js filter_bar.js heat_map.js picture.js findings.js lists.js trend.js
    main.js)
set(page_assets page.html page.css ${page_scripts})
list(TRANSFORM page_assets PREPEND page/assets/)
list(JOIN page_scripts "," page_scripts)
add_custom_command(OUTPUT page_template.cpp
    COMMAND "${CMAKE_COMMAND}" "-DASSETS=${CMAKE_CURRENT_SOURCE_DIR}/page/assets"
        "-DSCRIPTS=${page_scripts}" -DOUTPUT=page_template.cpp
        -P "${CMAKE_CURRENT_SOURCE_DIR}/page/embed_assets.cmake"
    DEPENDS page/embed_assets.cmake ${page_assets} VERBATIM)
set_source_files_properties(page_template.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

miscue_library(reports
    SOURCES answer_text.cpp bundle_report.cpp failure_text.cpp json_reports.cpp junit.cpp
        markdown.cpp output_folder.cpp progress.cpp repro_files.cpp repro_script.cpp
        status_line.cpp summary.cpp table.cpp
        page/cell_data.cpp page/entry_data.cpp page/html.cpp page/job_summary.cpp page/pages.cpp
        page/report.cpp page/script_json.cpp "${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp"
    DEPENDS miscue_results miscue_support nlohmann_json::nlohmann_json ${pugixml_target})
