add_library(miscue_pack INTERFACE)
