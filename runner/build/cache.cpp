#include "runner/build/cache.hpp"

#include <sys/stat.h>

#include <thread>

#include <nlohmann/json.hpp>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "runner/cache/cache_entry.hpp"

namespace miscue {
namespace {

/// The times of files come from a clock that moves only with the kernel's tick.
constexpr std::chrono::milliseconds file_clock_lag(20);

/// A time in the future is that of another clock, and says nothing.
bool has_changed_since(const std::string& path, std::chrono::system_clock::time_point start) {
    using namespace std::chrono;
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) return true;
    const system_clock::time_point changed(seconds(status.st_ctim.tv_sec) +
                                           nanoseconds(status.st_ctim.tv_nsec));
    return changed > start && changed <= system_clock::now();
}

}  // namespace

fs::path Cache::path_of(const Key& key) const {
    return cache_entry_path(folder_ / builds_shelf, key.digest());
}

const std::string& Cache::header_digest(const std::string& path) {
    return header_digests_.get(path, [&] { return digest_of_file(path); });
}

std::optional<std::string> Cache::find(const Key& key) {
    if (folder_.empty()) return std::nullopt;
    // No header is read before an edit to it would get a later time than `made_`.
    if (std::chrono::abs(std::chrono::system_clock::now() - made_) < file_clock_lag) {
        std::this_thread::sleep_for(file_clock_lag);
    }
    std::optional<std::string> text = read_cache_entry(path_of(key));
    const std::size_t line_end = text ? text->find('\n') : std::string::npos;
    if (line_end == std::string::npos) return std::nullopt;
    try {
        const auto head = nlohmann::json::parse(text->substr(0, line_end));
        text->erase(0, line_end + 1);
        if (head.at("key") != key.text() || head.at("digest") != digest_of(*text)) {
            return std::nullopt;
        }
        for (const auto& [path, digest] : head.at("headers").items()) {
            if (digest != header_digest(path)) return std::nullopt;
        }
        return text;
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

void Cache::store(const Key& key, const std::string& output, const Words& headers) {
    if (folder_.empty()) return;
    nlohmann::json head{
        {"key", key.text()}, {"digest", digest_of(output)}, {"headers", nlohmann::json::object()}};
    for (const std::string& path : headers) {
        head["headers"][path] = header_digest(path);
        if (has_changed_since(path, made_)) return;
    }
    try {
        const auto mend_bad_utf8 = nlohmann::json::error_handler_t::replace;
        write_cache_entry(path_of(key), head.dump(-1, ' ', false, mend_bad_utf8) + "\n" + output);
    } catch (const SetupError& error) {
        const std::lock_guard lock(mutex_);
        if (problem_.empty()) problem_ = error.what();
    }
}

std::string Cache::problem() {
    const std::lock_guard lock(mutex_);
    return problem_;
}

Words prerequisites_in(std::string_view rule) {
    Words files;
    std::string word;
    const std::size_t colon = rule.find(':');
    for (std::size_t i = colon + 1; colon != std::string_view::npos && i <= rule.size(); ++i) {
        const char c = i < rule.size() ? rule[i] : '\n';
        const char next = i + 1 < rule.size() ? rule[i + 1] : '\n';
        if ((c == '\\' && (next == ' ' || next == '#')) || (c == '$' && next == '$')) {
            word += rule[++i];
        } else if (c != ' ' && c != '\n' && (c != '\\' || next != '\n')) {
            word += c;
        } else if (!word.empty()) {
            files.push_back(std::exchange(word, {}));
        }
    }
    return files;
}

}  // namespace miscue
