foreach(part IN ITEMS base generator reference reports runner fakes cli families)
    add_subdirectory(${part})
endforeach()
