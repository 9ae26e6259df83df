miscue_test(stored LABEL unit
    SOURCES baseline_test.cpp compare_test.cpp history_test.cpp merge_test.cpp stored_run_test.cpp
    DEPENDS miscue_history miscue_judge miscue_program_verdict miscue_stored miscue_upgrade)
miscue_test(stored_commands LABEL cli SOURCES commands_test.cpp
    DEPENDS miscue_history miscue_sandbox miscue_stored)
