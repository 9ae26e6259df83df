#include "runner/program/mistakes.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/files.hpp"
#include "base/tokens/tokens.hpp"
#include "runner/program/places.hpp"

namespace miscue {
namespace {

std::string line_at(const SourcePlace& place) {
    const std::string text = try_read_file(place.file).value_or("");
    std::size_t start = 0;
    for (unsigned line = 1; line < place.line; ++line) {
        start = text.find('\n', start);
        if (start++ == std::string::npos) return {};
    }
    return text.substr(start, text.find('\n', start) - start);
}

std::string short_name(const fs::path& file) {
    return printable(file.filename().native());
}

std::vector<fs::path> sources_of(const ProgramBuilder& builder) {
    std::vector<fs::path> sources = builder.cuda_sources();
    for (fs::path& file : builder.host_sources()) sources.push_back(std::move(file));
    return sources;
}

/// The last line in these files that names the symbol, which is a use if there is one.
SourcePlace mention_of(const std::string& symbol, const std::vector<fs::path>& files) {
    const std::vector<SourcePlace> places = mentions_of(symbol, files);
    return places.empty() ? SourcePlace{} : places.back();
}

std::optional<Mistake> cuda_in_host_file(const ProgramBuilder& builder, const FailedBuild& failed) {
    if (failed.source.empty() || std::ranges::count(builder.cuda_sources(), failed.source) > 0) {
        return std::nullopt;
    }
    const Words cuda_words{"threadIdx",    "blockIdx",   "blockDim",   "gridDim",
                           "warpSize",     "__global__", "__device__", "__shared__",
                           "__constant__", "__host__",   "atomicAdd",  "__syncthreads"};
    for (const Diagnostic& error : errors_in(failed.messages)) {
        const SourcePlace place = users_place_of(error, builder);
        const bool is_launch =
            contains(error.text, "expected") && contains(without(line_at(place), " "), "<<<");
        if (!is_launch && std::ranges::count(cuda_words, quoted_name_in(error.text)) == 0) continue;
        const std::string host_file = short_name(failed.source);
        if (place.file == failed.source || place.file.empty()) {
            return Mistake{
                "cuda-in-host-file", place,
                fmt::format("`{}` holds CUDA code, but nvcc hands a file of that kind to "
                            "the host compiler, which knows no CUDA",
                            host_file),
                "rename it to end in `.cu`, or add `-x cu`"};
        }
        return Mistake{
            "cuda-in-host-file", place,
            fmt::format(
                "`{}` includes the CUDA code of `{}`, but nvcc hands a file of that kind to "
                "the host compiler, which knows no CUDA",
                host_file, short_name(place.file)),
            "compile the kernels as a `.cu` file, and call them through a plain function that a "
            "header declares; or add `-x cu`"};
    }
    return std::nullopt;
}

/// The `#include` in one source that names another.
std::optional<std::pair<SourcePlace, fs::path>> included_source(
    const std::vector<fs::path>& files) {
    for (const fs::path& file : files) {
        const std::string text = try_read_file(file).value_or("");
        for (const Token& token : tokenise(text)) {
            if (token.kind != Token::Kind::directive || !contains(token.text, "include")) continue;
            const fs::path name = quoted_name_in(token.text);
            for (const fs::path& other : files) {
                if (other != file && other.filename() == name.filename()) {
                    return std::pair{SourcePlace{file, token.line}, other};
                }
            }
        }
    }
    return std::nullopt;
}

std::optional<Mistake> defined_twice(const ProgramBuilder& builder, const Diagnostic& error) {
    if (!mentions(error.text, {"multiple definition of", "duplicate symbol"})) return std::nullopt;
    const std::string symbol = readable_symbol(contains(error.text, "symbol: ")
                                                   ? error.text.substr(error.text.find(": ") + 2)
                                                   : quoted_name_in(error.text));
    const std::vector<fs::path> sources = sources_of(builder);
    if (const auto inclusion = included_source(sources)) {
        const std::string included = short_name(inclusion->second);
        return Mistake{
            "defined-twice", inclusion->first,
            fmt::format("`{}` is both included by `{}` and compiled by itself, so `{}` is "
                        "defined twice",
                        included, short_name(inclusion->first.file), symbol),
            fmt::format("include a header that only declares what `{}` defines, or take "
                        "that file off the command line",
                        included)};
    }
    const SourcePlace place = users_place_of(error, builder);
    return Mistake{"defined-twice", place.file.empty() ? mention_of(symbol, sources) : place,
                   fmt::format("`{}` is defined in more than one of the compiled files", symbol),
                   "define it in one file and declare it in the others; a definition in a header "
                   "must be `inline` or `static`"};
}

/// Whether the line declares an array whose size holds `name`, or any name if that is empty.
bool declares_array_sized_by(const std::string& line, const std::string& name) {
    const std::vector<Token> tokens = tokenise(line);
    for (std::size_t i = 2; i < tokens.size(); ++i) {
        const Token& type = tokens[i - 2];
        const bool follows_type = type.kind == Token::Kind::word
                                      ? type.text != "return" && type.text != "else"
                                      : contains(">*,", type.text);
        if (tokens[i].text != "[" || tokens[i - 1].kind != Token::Kind::word || !follows_type) {
            continue;
        }
        for (std::size_t open = i; open < tokens.size() && tokens[open].text == "[";) {
            const std::size_t close = matching_bracket(tokens, open);
            for (std::size_t j = open + 1; j < close; ++j) {
                if (name.empty() ? tokens[j].kind == Token::Kind::word : tokens[j].text == name) {
                    return true;
                }
            }
            open = close + 1;
        }
    }
    return false;
}

std::optional<Mistake> run_time_array_size(const ProgramBuilder& builder, const FailedBuild& failed,
                                           const Diagnostic& error) {
    const SourcePlace place = users_place_of(error, builder);
    const std::string line = line_at(place);
    // A note names the value that is no constant.
    const std::size_t note = failed.messages.find("the value of ");
    const std::string name =
        note == std::string::npos ? "" : quoted_name_in(failed.messages.substr(note));
    const bool is_static_array = mentions(error.text, {"variable length array"});
    const bool is_local_array =
        mentions(error.text, {"must have a constant value"}) && declares_array_sized_by(line, name);
    if (failed.failure.stage != Blame::front_end || !(is_static_array || is_local_array) ||
        (is_static_array && contains(line, "static") && !contains(line, "__shared__"))) {
        return std::nullopt;
    }
    return Mistake{"run-time-array-size", place,
                   "this array's size is known only at run time, but an array in device code needs "
                   "a size that is known when it is compiled",
                   "declare it `extern __shared__` and give its bytes as the third value in "
                   "`<<<…>>>`, or make the size a template parameter or a constant upper bound"};
}

std::optional<Mistake> undefined_symbol(const ProgramBuilder& builder, const FailedBuild& failed,
                                        const Diagnostic& error) {
    const std::string symbol = readable_symbol(quoted_name_in(error.text));
    if (mentions(error.text, {"unresolved extern"})) {
        return Mistake{"link-error", mention_of(symbol, {failed.source}),
                       fmt::format("device code uses `{}`, which this file does not define, and "
                                   "without `-rdc=true` each file's device code stands alone",
                                   symbol),
                       "add `-rdc=true` and name the file that defines it, or move the definition "
                       "into a header"};
    }
    if (!mentions(error.text, {"undefined reference to"})) return std::nullopt;
    const SourcePlace place = users_place_of(error, builder);
    return Mistake{"link-error",
                   place.file.empty() ? mention_of(symbol, sources_of(builder)) : place,
                   fmt::format("`{}` is used, but none of the files defines it", symbol),
                   "name the file or library that defines it, and check that its declaration and "
                   "its definition agree, in `extern \"C\"` too"};
}

}  // namespace

std::optional<Mistake> recognise_mistake(const ProgramBuilder& builder, const FailedBuild& failed) {
    const Diagnostic error = main_error_of(failed);
    if (auto mistake = cuda_in_host_file(builder, failed)) return mistake;
    if (auto mistake = defined_twice(builder, error)) return mistake;
    if (auto mistake = run_time_array_size(builder, failed, error)) return mistake;
    return undefined_symbol(builder, failed, error);
}

}  // namespace miscue
