miscue_test(campaign LABEL unit SOURCES causes_test.cpp ledger_test.cpp shrink_test.cpp
    DEPENDS miscue_campaign)
miscue_test(fuzz_command LABEL nvcc SOURCES command_test.cpp DEPENDS miscue_sandbox)
