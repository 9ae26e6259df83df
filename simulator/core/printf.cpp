#include "simulator/core/printf.hpp"

#include <bit>
#include <cstdio>
#include <cstdlib>

namespace miscue::simulator {
namespace {

/// Takes a format apart, and hands the host's `snprintf` one checked conversion at a time.
class PrintfFormatter {
public:
    PrintfFormatter(const Caller& caller, std::string_view format, std::uint64_t arguments)
        : caller_(caller), rest_(format), next_argument_(arguments) {}

    Printed run() {
        while (!rest_.empty()) {
            const std::size_t literal = std::min(rest_.find('%'), rest_.size());
            printed_.text += rest_.substr(0, literal);
            rest_.remove_prefix(literal);
            if (!rest_.empty()) convert();
        }
        return std::move(printed_);
    }

private:
    static constexpr std::int64_t widest_field = 1 << 16;

    void convert() {
        start_ = rest_;
        rest_.remove_prefix(1);
        specification_.assign(1, '%').append(take_any_of("-+ #0"));
        if (const auto width = take_number(); width != 0) specification_ += std::to_string(width);
        std::int64_t precision = -1;
        if (rest_.starts_with('.')) {
            rest_.remove_prefix(1);
            precision = take_number();
        }
        const std::string_view length = take_any_of("hlzjt");
        const char conversion = rest_.empty() ? '\0' : rest_.front();
        rest_.remove_prefix(rest_.empty() ? 0 : 1);
        const auto is_one_of = [&](std::string_view set) {
            return set.find(conversion) != std::string_view::npos;
        };

        if (conversion == '%') {
            printed_.text += '%';
        } else if (conversion == 'c') {
            print("c", static_cast<int>(take_argument(4, 0xFF) & 0xFF));
        } else if (conversion == 's') {
            const std::uint64_t address = take_argument(8);
            const auto most = static_cast<std::size_t>(precision);
            print("s", address == 0 ? "(null)" : caller_.read_string(address, most).c_str());
        } else if (conversion == 'p') {
            print("p", std::bit_cast<void*>(take_argument(8)));
        } else {
            if (precision >= 0) specification_.append(1, '.').append(std::to_string(precision));
            if (is_one_of("diouxX")) return print_integer(length, conversion);
            if (!is_one_of("aAeEfFgG")) refuse();
            print({conversion}, std::bit_cast<double>(take_argument(8)));
        }
    }

    void print_integer(std::string_view length, char conversion) {
        unsigned bits = length.empty() ? 32 : 64;
        if (length.starts_with('h')) bits = length == "hh" ? 8 : 16;
        const auto field = low_bits<std::uint64_t>(bits);
        const std::uint64_t value = take_argument(bits == 64 ? 8 : 4, field) & field;
        const std::uint64_t sign = conversion == 'd' || conversion == 'i' ? field / 2 + 1 : 0;
        print({'l', 'l', conversion}, static_cast<unsigned long long>((value ^ sign) - sign));
    }

    template <class T>
    void print(const std::string& conversion, T value) {
        specification_ += conversion;
        const int size = std::snprintf(nullptr, 0, specification_.c_str(), value);
        if (size < 0 || printed_.text.size() > 64 * widest_field) refuse();
        std::string& text = printed_.text;
        text.resize(text.size() + size);
        std::snprintf(&text[text.size() - size], size + 1, specification_.c_str(), value);
    }

    std::string_view take_any_of(std::string_view set) {
        const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(set));
        rest_.remove_prefix(taken.size());
        return taken;
    }

    /// A width or a precision: digits, `*` or nothing.
    std::int64_t take_number() {
        std::int64_t number = 0;
        if (rest_.starts_with('*')) {
            rest_.remove_prefix(1);
            number = static_cast<std::int32_t>(take_argument(4));
        } else {
            for (const char digit : take_any_of("0123456789")) {
                number = std::min(10 * number + (digit - '0'), widest_field);
            }
        }
        if (std::abs(number) >= widest_field) refuse();
        return number;
    }

    std::uint64_t take_argument(unsigned size, std::uint64_t bits = ~std::uint64_t{0}) {
        const std::uint64_t address = align_up(next_argument_, size);
        next_argument_ = address + size;
        ++printed_.argument_count;
        return caller_.read(address, size, bits);
    }

    [[noreturn]] void refuse() const {
        const std::string text(start_.substr(0, start_.size() - rest_.size()));
        caller_.warp.unsupported(caller_.lane, caller_.site,
                                 "the printf conversion " + in_backticks(text));
    }

    const Caller& caller_;
    std::string_view rest_;
    std::string_view start_;  ///< What `rest_` was at the start of this conversion.
    std::uint64_t next_argument_;
    std::string specification_;
    Printed printed_;
};

}  // namespace

Printed format_printf(const Caller& caller, std::string_view format, std::uint64_t arguments) {
    return PrintfFormatter(caller, format, arguments).run();
}

}  // namespace miscue::simulator
