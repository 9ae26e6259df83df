add_library(miscue_install INTERFACE)
