# Each stage depends only on those above it in this list.
foreach(stage IN ITEMS cache cases matrix install engine gpu build program source suspects compare
        supervise check reduce bundle bisect judge plan run fuzz crosscheck stored upgrade history
        scan pack submit config cli)
    add_subdirectory(${stage})
endforeach()
