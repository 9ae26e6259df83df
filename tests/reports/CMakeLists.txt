miscue_test(reports LABEL unit SOURCES reports_test.cpp DEPENDS miscue_reports)
