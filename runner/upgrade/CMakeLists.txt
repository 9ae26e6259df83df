add_library(miscue_upgrade INTERFACE)
