#include "runner/scan/invocation.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "base/support/files.hpp"
#include "runner/program/flags.hpp"
#include "runner/program/shell_words.hpp"

namespace miscue {
namespace {

using WordIterator = Words::const_iterator;

bool is_assignment(std::string_view word) {
    const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    const auto* const end = std::ranges::find_if_not(word, in_name);
    return end != word.begin() && end != word.end() && *end == '=';
}

bool ends_a_command(const std::string& word) {
    return word == "&&" || word == "||" || word == ";" || word == "|" || word.starts_with('>') ||
           word.starts_with("2>");
}

/// The file name of a word that may be a program; else empty.
std::string program_named(const Words& words, WordIterator word) {
    const Words takes_a_path{"-o", "-I", "-L", "-isystem", "-include", "-iquote"};
    const bool is_value = word != words.begin() && std::ranges::count(takes_a_path, word[-1]) > 0;
    if (is_value || word->starts_with('-') || is_assignment(*word)) return {};
    return fs::path(*word).filename();
}

/// The command in `sh -c COMMAND`.
Words without_shell(const Words& words) {
    const std::string name = fs::path(words.front()).filename();
    const bool is_shell = words.size() == 3 && (name == "sh" || name == "bash") && words[1] == "-c";
    return is_shell ? shell_words(words[2]) : words;
}

WordIterator find_nvcc(const Words& words) {
    for (auto word = words.begin(); word != words.end(); ++word) {
        const std::string name = program_named(words, word);
        const bool has_version = name.starts_with("nvcc-") &&
                                 name.find_first_not_of("0123456789.", 5) == std::string::npos;
        if (name == "nvcc" || has_version) return word;
        // Whatever a wrapper is called, CMake gives this to nvcc alone, and first.
        if (*word == "-forward-unknown-to-host-compiler" && word != words.begin()) return word - 1;
    }
    return words.end();
}

std::string other_cuda_compiler(const DatabaseEntry& entry) {
    const Words& words = entry.words;
    std::string language;
    std::string compiler;
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (*word == "-x" && word + 1 != words.end()) language = word[1];
        if (word->starts_with("-x") && word->size() > 2) language = word->substr(2);
        const std::string name = program_named(words, word);
        if (name == "nvcc_wrapper") return name;
        if (compiler.empty() && (contains(name, "clang") || name.ends_with("++"))) compiler = name;
    }
    const bool is_cuda =
        language.empty() ? entry.file.extension() == ".cu" : language == "cuda" || language == "cu";
    if (!is_cuda) return {};
    return compiler.empty() ? fs::path(words.front()).filename().string() : compiler;
}

/// nvcc is started without these variables, so they become flags. Header folders are taken from our
/// own environment too, since that is where environment modules put them.
Words with_variables(const Words& flags, std::map<std::string, std::string> variables) {
    Words all;
    if (!variables["NVCC_CCBIN"].empty() && !contains(join(flags, " "), "-ccbin")) {
        all.push_back("-ccbin=" + variables["NVCC_CCBIN"]);
    }
    for (const Words& part : {shell_words(variables["NVCC_PREPEND_FLAGS"]), flags,
                              shell_words(variables["NVCC_APPEND_FLAGS"])}) {
        all.insert(all.end(), part.begin(), part.end());
    }
    for (const auto& [name, flag] :
         {std::pair{"CPATH", "-I"}, {"CPLUS_INCLUDE_PATH", "-isystem"}}) {
        variables.try_emplace(name, environment_value(name));
        for (const std::string_view folder : split(variables[name], ':')) {
            all.insert(all.end(), {flag, std::string(folder)});
        }
    }
    return all;
}

}  // namespace

Invocation invocation_of(const DatabaseEntry& entry) {
    const Words words = without_shell(entry.words);
    const auto nvcc = find_nvcc(words);
    if (nvcc == words.end()) {
        return {
            .other_compiler = other_cuda_compiler(entry), .folder = entry.folder, .flags = words};
    }
    Invocation invocation{.is_nvcc = true, .folder = entry.folder};
    std::map<std::string, std::string> variables;
    for (auto word = words.begin(); word != nvcc; ++word) {
        if (*word == "cd") invocation.folder = absolute_path(word[1], invocation.folder);
        if (!is_assignment(*word)) continue;
        const std::size_t equals = word->find('=');
        variables[word->substr(0, equals)] = word->substr(equals + 1);
    }
    const Words flags(nvcc + 1, std::find_if(nvcc + 1, words.end(), ends_a_command));
    invocation.flags = with_variables(flags, variables);
    return invocation;
}

}  // namespace miscue
