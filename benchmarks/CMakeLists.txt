foreach(benchmark IN ITEMS check fuzz scan simulator stored throughput)
    add_subdirectory(${benchmark})
endforeach()
