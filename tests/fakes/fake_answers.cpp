#include "tests/fakes/fake_answers.hpp"

#include "base/support/files.hpp"
#include "runner/cases/prepared_case.hpp"

namespace miscue::test {
namespace {

/// In the form that fake_driver.cpp reads. The first output comes last, where it misbehaves.
std::string answer_of(const Case& source) {
    const PreparedCase prepared = prepare_case(source, {});
    std::string answer;
    for (std::size_t i = prepared.outputs.size(); i-- > 0;) {
        const Bytes& bytes = prepared.outputs[i].expected;
        for (const std::uint64_t word :
             {prepared.launch.memory.allocations[i].address, bytes.size()}) {
            answer.append(reinterpret_cast<const char*>(&word), sizeof word);
        }
        answer.append(bytes.begin(), bytes.end());
    }
    return answer;
}

}  // namespace

void write_fake_answers(const Manifest& suite, const fs::path& home) {
    create_folders(home / "answers");
    for (const Case& source : suite.cases()) {
        write_file(home / "answers" / source.kernel, answer_of(source));
    }
}

}  // namespace miscue::test
