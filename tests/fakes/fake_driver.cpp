// Stands in for libcuda.so.1. Its GPU memory is host memory, and its kernels copy their right
// answers from $FAKE_GPU_HOME/answers/KERNEL, unless the cubin (see fake_nvcc.cpp) or
// $FAKE_GPU_BEHAVIOUR tells them to misbehave. $FAKE_GPUS lists the GPUs' compute capabilities.
#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace {

struct Kernel {
    std::string name;
    std::string behaviour;
};

Kernel current_kernel;
int sticky_error = 0;

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::filesystem::path home() {
    return variable("FAKE_GPU_HOME");
}

void log_event(const std::string& event) {
    std::ofstream(home() / "driver-log", std::ios::app) << event + "\n";
}

std::vector<int> capabilities() {
    std::vector<int> found;
    std::istringstream words(variable("FAKE_GPUS"));
    for (int capability = 0; words >> capability;) found.push_back(capability);
    return found;
}

/// Writes the outputs, which are records of address, size and bytes. Gives the last one.
std::pair<char*, std::size_t> write_answer(const std::string& kernel) {
    std::ifstream answer(home() / "answers" / kernel, std::ios::binary);
    std::pair<char*, std::size_t> output;
    for (char* address = nullptr; answer.read(reinterpret_cast<char*>(&address), sizeof address);) {
        answer.read(reinterpret_cast<char*>(&output.second), sizeof output.second);
        answer.read(output.first = address, static_cast<std::streamsize>(output.second));
    }
    return output;
}

void run_kernel(const Kernel& kernel) {
    const std::string& behaviour = kernel.behaviour;
    if (behaviour == "idle") return;
    const auto [output, size] = write_answer(kernel.name);
    if (behaviour == "wrong") output[0] ^= 1;
    if (behaviour == "flaky" && std::filesystem::create_directory(home() / "flaked"))
        output[0] ^= 1;
    if (behaviour == "leaky") {
        // Wrong alike throughout a process, and otherwise in the next.
        static const bool is_first = std::filesystem::create_directory(home() / "leaked");
        output[0] ^= is_first ? 1 : 2;
    }
    if (behaviour == "stray") output[size + 3] ^= 1;
    if (behaviour == "fault") sticky_error = 700;
    if (behaviour == "ecc") sticky_error = 214;
    if (behaviour == "abort") std::abort();
    if (behaviour == "hang") {
        std::ofstream(home() / "hanging", std::ios::app) << ::getpid() << std::endl;  // NOLINT
        ::sleep(100);
    }
}

int copy_bytes(void* to, const void* from, std::size_t size) {
    std::memcpy(to, from, size);
    return sticky_error;
}

template <typename Value>
int give(Value* place, Value value) {
    *place = value;
    return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): these are the driver's names.
extern "C" {

int cuInit(unsigned) {
    return capabilities().empty() ? 100 : 0;
}
int cuGetErrorName(int, const char** name) {
    return give<const char*>(name, "FAKE_ERROR");
}
int cuDriverGetVersion(int* version) {
    return give(version, variable("FAKE_OLD_DRIVER").empty() ? 13000 : 12040);
}
int cuDeviceGetCount(int* count) {
    return give(count, static_cast<int>(capabilities().size()));
}
int cuDeviceGet(int* device, int ordinal) {
    return give(device, ordinal);
}
int cuDeviceGetName(char* name, int, int) {
    return copy_bytes(name, "Fake GPU", 9);
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
    const int capability = capabilities()[device];
    return give(value, attribute == 75 ? capability / 10 : attribute == 76 ? capability % 10 : 1);
}

int cuDevicePrimaryCtxRetain(void**, int device) {
    log_event("context " + std::to_string(device));
    return 0;
}

int cuModuleLoadData(std::string** module, const char* image) {
    Elf64_Ehdr header;
    std::memcpy(&header, image, sizeof header);
    *module = new std::string(image, header.e_shoff);
    return sticky_error;
}

int cuModuleUnload(const std::string* module) {
    delete module;
    return 0;
}

int cuModuleGetFunction(Kernel** function, const std::string* module, const char* name) {
    const std::string mark = "<" + std::string(name) + "=";
    current_kernel = {name, variable("FAKE_GPU_BEHAVIOUR")};
    if (const std::size_t at = module->find(mark); at != std::string::npos) {
        current_kernel.behaviour =
            module->substr(at + mark.size(), module->find('>', at) - at - mark.size());
    }
    if (current_kernel.behaviour == "wrong-if-optimised") {
        current_kernel.behaviour =
            module->find(".debug_line") == std::string::npos ? "wrong" : "right";
    }
    *function = &current_kernel;
    return current_kernel.behaviour == "unloadable" ? 200 : sticky_error;
}

int cuLaunchCooperativeKernel() {
    constexpr int not_supported = 801;
    return not_supported;
}

int cuLaunchKernel(const Kernel* kernel, ...) {
    log_event("launch " + kernel->name);
    run_kernel(*kernel);
    return 0;
}

int cuCtxSynchronize() {
    return sticky_error;
}
int cuMemcpyHtoD_v2(void* to, const void* from, std::size_t size) {
    return copy_bytes(to, from, size);
}
int cuMemcpyDtoH_v2(void* to, const void* from, std::size_t size) {
    return copy_bytes(to, from, size);
}
int cuMemGetAllocationGranularity(std::size_t* size, ...) {
    return give<std::size_t>(size, 4096);
}
int cuMemAddressReserve(void** given, std::size_t, std::size_t, void* wanted, std::uint64_t) {
    return give(given, wanted);
}
int cuMemUnmap(void* address, std::size_t size) {
    return ::munmap(address, size);
}

int cuMemMap(void* address, std::size_t size, ...) {
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE;
    return ::mmap(address, size, PROT_READ | PROT_WRITE, flags, -1, 0) == address ? 0 : 2;
}

int cuCtxSetCurrent(...) {
    return 0;
}
int cuFuncSetAttribute(...) {
    return 0;
}
int cuMemAddressFree(...) {
    return 0;
}
int cuMemCreate(...) {
    return 0;
}
int cuMemRelease(...) {
    return 0;
}
int cuMemSetAccess(...) {
    return 0;
}
int cuMemAlloc_v2(...) {
    return 801;
}
int cuModuleGetGlobal_v2(...) {
    return 500;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
