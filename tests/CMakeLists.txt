foreach(part IN ITEMS base generator reference simulator conformance reports runner fakes cli families)
    add_subdirectory(${part})
endforeach()
