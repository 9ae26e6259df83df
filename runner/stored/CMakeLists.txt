add_library(miscue_stored INTERFACE)
