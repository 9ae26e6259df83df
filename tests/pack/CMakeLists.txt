miscue_test(archive LABEL unit SOURCES archive_test.cpp packed_answer_test.cpp DEPENDS miscue_pack)
miscue_test(pack LABEL cli SOURCES pack_test.cpp shard_test.cpp DEPENDS miscue_sandbox miscue_pack)
miscue_test(packed_programs LABEL nvcc SOURCES packed_programs_test.cpp DEPENDS miscue_sandbox)
