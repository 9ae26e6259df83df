add_library(miscue_history INTERFACE)
