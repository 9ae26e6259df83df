add_library(miscue_scan INTERFACE)
