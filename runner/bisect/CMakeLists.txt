add_library(miscue_bisect INTERFACE)
