miscue_library(gpu_driver SOURCES driver.cpp DEPENDS miscue_support ${CMAKE_DL_LIBS})
