find_package(pugixml REQUIRED)
# The static library keeps the program free of shared ones, but not every distribution has it.
if(TARGET pugixml::static)
    set(pugixml_target pugixml::static)
else()
    set(pugixml_target pugixml::pugixml)
endif()

miscue_library(reports
    SOURCES answer_text.cpp bundle_report.cpp failure_text.cpp json_reports.cpp junit.cpp
        markdown.cpp output_folder.cpp progress.cpp repro_script.cpp status_line.cpp summary.cpp
        table.cpp page/pages.cpp
    DEPENDS miscue_results miscue_support nlohmann_json::nlohmann_json ${pugixml_target})
