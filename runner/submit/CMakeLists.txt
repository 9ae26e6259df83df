add_library(miscue_submit INTERFACE)
