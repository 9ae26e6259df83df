// A toolkit with two crashes that print the same thing. Called with `--dryrun` or `-v` it is nvcc,
// and through a link named `cicc` it is that stage. It crashes in one place on a file that has both
// `big` and `trigger`, and else in another on one that has `small`. With `moody` in the file, it
// fails only every other time.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <thread>

#include "base/support/files.hpp"
#include "base/support/process.hpp"

namespace miscue {
namespace {

int* volatile nowhere = nullptr;

int run_as_cicc(const fs::path& self) {
    const std::string source = read_file("unit.cu");
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (const fs::path mood = self.parent_path() / "mood"; contains(source, "moody")) {
        if (fs::remove(mood)) return 0;
        write_file(mood, "");
    }
    if (contains(source, "big") && contains(source, "trigger")) *nowhere = 1;
    if (contains(source, "small")) *nowhere = 2;
    return 0;
}

int run_as_nvcc(const fs::path& self, const Words& arguments) {
    const fs::path cicc = self.parent_path() / "cicc";
    std::printf("#$ \"%s\" unit.cu -o unit.ptx\n", cicc.c_str());
    if (std::ranges::count(arguments, "--dryrun") > 0) return 0;
    if (run_process({{cicc}}, Seconds(60)).succeeded()) return 0;
    std::puts("Segmentation fault");
    return 139;
}

}  // namespace
}  // namespace miscue

/// In a sanitised build it must still die of its signal, and bear being traced.
extern "C" const char* __asan_default_options() {  // NOLINT(readability-identifier-naming)
    return "handle_segv=0:detect_leaks=0";
}

int main(int argc, char** argv) try {
    const std::filesystem::path self = argv[0];
    return self.filename() == "cicc" ? miscue::run_as_cicc(self)
                                     : miscue::run_as_nvcc(self, {argv + 1, argv + argc});
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
