#include "runner/matrix/compiler_environment.hpp"

#include "base/support/files.hpp"

namespace miscue {

Words compiler_environment(const fs::path& folder) {
    const std::string search_path = environment_value("PATH");
    Words environment{"PATH=" + (search_path.empty() ? "/usr/bin:/bin" : search_path), "LC_ALL=C",
                      "TMPDIR=" + folder.string()};
    if (const std::string libraries = environment_value("LD_LIBRARY_PATH"); !libraries.empty()) {
        environment.push_back("LD_LIBRARY_PATH=" + libraries);
    }
    return environment;
}

Words ignored_nvcc_variables() {
    Words names;
    for (const char* name :
         {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CUDAFE_FLAGS", "PTXAS_FLAGS"}) {
        if (!trim(environment_value(name)).empty()) names.emplace_back(name);
    }
    return names;
}

}  // namespace miscue
