#include "tests/cli/sandbox.hpp"

#include <algorithm>
#include <thread>

#include "runner/cases/manifest.hpp"
#include "tests/fakes/fake_answers.hpp"

namespace miscue::test {
namespace {

void install_program(const fs::path& from, const fs::path& to) {
    create_folders(to.parent_path());
    fs::copy_file(from, to);
}

}  // namespace

fs::path build_folder() {
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path();
}

Sandbox::Sandbox() {
    create_folders(root / "tmp");
    // Whatever this machine has, machine code is simulated only where a test asks for that.
    variables = {{"HOME", root}, {"TMPDIR", root / "tmp"}, {"MISCUE_NVDISASM", "none"}};
    for (const char* name : {"PATH", "LD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES"}) {
        if (std::getenv(name) != nullptr) variables[name] = environment_value(name);
    }
}

Command Sandbox::command(const Words& arguments) const {
    Command made{.words = arguments, .folder = root, .environment = Words()};
    made.words.insert(made.words.begin(), program);
    for (const auto& [name, value] : variables)
        made.environment->push_back(join({name, value}, "="));
    return made;
}

ProcessResult Sandbox::miscue(const Words& arguments) const {
    return run_process(command(arguments), Seconds(300));
}

std::vector<Json> Sandbox::lines_of(const std::string& file) const {
    const std::string text = read_file(root / "miscue-out" / file);
    std::vector<Json> lines;
    for (const std::string_view line : split(text, '\n')) lines.push_back(Json::parse(line));
    return lines;
}

Counts Sandbox::count_by(const std::string& field) const {
    Counts counts;
    for (const Json& cell : lines_of("results.jsonl")) ++counts[cell.value(field, "")];
    return counts;
}

Json Sandbox::cell_of(const std::string& case_name) const {
    std::vector<Json> cells = lines_of("results.jsonl");
    std::erase_if(cells, [&](const Json& cell) { return cell["case"] != case_name; });
    EXPECT_EQ(cells.size(), 1U) << case_name;
    return cells.at(0);
}

int Sandbox::count_lines(const fs::path& file, std::string_view part) {
    const std::string text = try_read_file(file).value_or("");
    return static_cast<int>(std::ranges::count_if(
        split(text, '\n'), [&](std::string_view line) { return contains(line, part); }));
}

FakeMachine::FakeMachine() {
    program = root / "install/bin/miscue";
    install_program(build_folder() / "bin/miscue", program);
    install_program(build_folder() / "bin/fake_nvcc", toolkit / "bin/nvcc");
    write_file(toolkit / "header.h", "// a header of the toolkit\n");

    const fs::path cases = root / "install/share/miscue/cases";
    create_folders(cases);
    create_folders(root / "install/share/miscue/programs");
    fs::copy_file(build_folder() / "toy-manifest.json", cases / "manifest.json");
    fs::create_directory_symlink(build_folder() / "share/miscue/cases/struct_split",
                                 cases / "struct_split");
    const Manifest toy(cases);
    write_fake_answers(toy, root);
    for (const Case& source : toy.cases()) {
        names.push_back(source.name);
        kernels.push_back(source.kernel);
    }
    variables["LD_LIBRARY_PATH"] = build_folder() / "fake-driver";
    variables["FAKE_GPU_HOME"] = root;
    variables["FAKE_GPUS"] = "90";
}

Words FakeMachine::run_arguments(const Words& more) const {
    Words words{"run"};
    for (const auto& [flag, value] : std::map<std::string, std::string>{
             {"--toolkit", toolkit}, {"--profile", "default"}, {"--arch", "sm_90"}}) {
        if (std::ranges::count(more, flag) == 0) words.insert(words.end(), {flag, value});
    }
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

ProcessResult FakeMachine::run(const Words& more) const {
    return miscue(run_arguments(more));
}

void FakeMachine::set_rules(const Words& rules) const {
    write_file(toolkit / "rules", join(rules, "\n"));
}

bool is_gone(int pid, Seconds patience) {
    for (const auto deadline = deadline_after(patience);;) {
        const auto status = try_read_file("/proc/" + std::to_string(pid) + "/stat");
        if (!status || contains(*status, ") Z ")) return true;
        if (Clock::now() >= deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

}  // namespace miscue::test
