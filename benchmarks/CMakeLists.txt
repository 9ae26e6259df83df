foreach(benchmark IN ITEMS check fuzz scale scan simulator stored throughput)
    add_subdirectory(${benchmark})
endforeach()
