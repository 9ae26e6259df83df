// The host half of a whole program: its data, its launch and its check.
#include <fmt/format.h>

#include <stdexcept>

#include "fuzz/language/oracle/oracle.hpp"
#include "fuzz/language/text/kernel_text.hpp"

namespace miscue::fuzz {
namespace {

constexpr std::string_view upload_helper = R"(
template <class T>
T* upload(const void* data, size_t size) {
    T* device = nullptr;
    cudaMalloc(&device, size);
    cudaMemcpy(device, data, size, cudaMemcpyHostToDevice);
    return device;
}
)";

constexpr std::string_view poison_helper = R"(
template <class T>
T* poisoned(size_t count) {
    T* device = nullptr;
    cudaMalloc(&device, count * sizeof(T));
    cudaMemset(device, 0xa5, count * sizeof(T));
    return device;
}
)";

constexpr std::string_view check_helper = R"(
// Counts wrong values. Floats are given as bits, with the bits of infinity: all NaNs are equal.
template <class T, size_t N>
int check(const char* name, const T (&want)[N], const void* device, size_t stride = sizeof(T),
          size_t offset = 0, T infinity = 0) {
    std::vector<unsigned char> bytes(N * stride);
    cudaMemcpy(bytes.data(), device, bytes.size(), cudaMemcpyDeviceToHost);
    const auto is_nan = [&](T bits) {
        return infinity && T((unsigned long long)bits << 1) > T((unsigned long long)infinity << 1);
    };
    int wrong = 0;
    for (size_t i = 0; i < N; ++i) {
        T got;
        std::memcpy(&got, &bytes[i * stride + offset], sizeof got);
        if (got == want[i] || (is_nan(got) && is_nan(want[i]))) continue;
        std::printf(T(-1) < T(1) ? "%s at %zu: got %lld, want %lld\n" : "%s at %zu: got %#llx, want %#llx\n",
                    name, i, (long long)got, (long long)want[i]);
        ++wrong;
    }
    return wrong;
}
)";

/// The host holds floats and truth values as their bits.
Type host_type(Type type) {
    return is_integer(type) ? type : integer_type(size_of(type) * 8, false);
}

std::string host_number(Type type, Bits bits) {
    if (!is_signed(type)) return bits < 10 ? fmt::to_string(bits) : fmt::format("{:#x}", bits);
    if (type == Type::i64 && bits == lowest_of(type)) return "-9223372036854775807 - 1";
    return fmt::to_string(extended(type, bits));
}

std::string host_array(std::string_view name, Type type, const Cells& cells) {
    std::string text =
        fmt::format("    static const {} {}[] = {{", spelling_of(host_type(type)), name);
    std::size_t line_start = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const std::string number = host_number(type, cells[i] & mask_of(host_type(type)));
        if (i != 0) text += ',';
        if (text.size() - line_start + number.size() > 96) {
            line_start = text.size();
            text += "\n        ";
        } else if (i != 0) {
            text += ' ';
        }
        text += number;
    }
    return text + "};\n";
}

class HostText {
public:
    HostText(const Tree& tree, const KernelText& kernel, const FinalCells& result)
        : tree_(tree), kernel_(kernel) {
        std::vector<std::string> arguments;
        for (const VariableId id : kernel.usage().arguments) {
            const Usage::OfVariable& use = kernel.usage().variables[id];
            arguments.push_back(use.name);
            set_up(tree.variables[id], use.name);
            if (use.may_change) check(tree.variables[id], use.name, result[id]);
        }
        launch_ =
            fmt::format("    kernel<<<1, {}>>>({});\n", tree.threads, fmt::join(arguments, ", "));
    }

    [[nodiscard]] std::string text() const {
        return fmt::format(
            "{}{}{}\nint main() {{\n{}{}"
            "    cudaError_t error = cudaGetLastError();\n"
            "    if (error == cudaSuccess) error = cudaDeviceSynchronize();\n"
            "    if (error != cudaSuccess) {{\n"
            "        std::printf(\"%s\\n\", cudaGetErrorString(error));\n"
            "        return 2;\n"
            "    }}\n"
            "    int wrong = 0;\n{}"
            "    return wrong != 0;\n}}\n",
            uploads_ ? upload_helper : "", poisons_ ? poison_helper : "", check_helper, set_up_,
            launch_, checks_);
    }

private:
    [[nodiscard]] ShapeId element_of(const Variable& variable) const {
        return variable.home == Home::common ? tree_.shapes[variable.shape].element
                                             : variable.shape;
    }

    void set_up(const Variable& variable, const std::string& name) {
        const ShapeId shape = element_of(variable);
        const std::string type = kernel_.declarator(shape, "");
        if (!variable.data) {
            poisons_ = true;
            set_up_ += fmt::format("    auto* {} = poisoned<{}>({});\n", name, type, tree_.threads);
            return;
        }
        if (variable.home == Home::parameter && is_scalar(shape) && !is_float(type_of(shape))) {
            set_up_ += fmt::format("    const {} {} = {};\n", type, name,
                                   host_number(type_of(shape), variable.data->front()));
            return;
        }
        const std::string values = name + "_values";
        if (tree_.shapes.is_flat(shape)) {
            set_up_ += host_array(values, tree_.shapes.flat_type(shape), *variable.data);
        } else {
            const Bytes bytes = bytes_of_cells(tree_.shapes.layout(shape), *variable.data);
            set_up_ += host_array(values, Type::u8, {bytes.begin(), bytes.end()});
        }
        if (variable.home == Home::parameter) {
            set_up_ += fmt::format("    {0} {1};\n    std::memcpy((void*)&{1}, {2}, sizeof {1});\n",
                                   type, name, values);
        } else {
            uploads_ = true;
            set_up_ +=
                fmt::format("    auto* {0} = upload<{1}>({2}, sizeof {2});\n", name, type, values);
        }
    }

    void check(const Variable& variable, const std::string& name, const Cells& result) {
        const Layout layout = tree_.shapes.layout(element_of(variable));
        for (std::size_t i = 0; i < layout.leaves.size(); ++i) {
            const Leaf& leaf = layout.leaves[i];
            if (leaf.dropped) continue;
            Cells wanted;
            for (std::size_t at = i; at < result.size(); at += layout.leaves.size()) {
                wanted.push_back(result[at]);
            }
            std::string more;
            if (!leaf.path.empty() || is_float(leaf.type)) {
                more = fmt::format(", {}, {}", layout.size, leaf.bit_offset / 8);
            }
            if (is_float(leaf.type)) {
                more += fmt::format(", ({}){:#x}", spelling_of(host_type(leaf.type)),
                                    infinity_of(leaf.type));
            }
            const std::string want = fmt::format("want{}", check_count_++);
            checks_ += host_array(want, leaf.type, wanted);
            checks_ += fmt::format("    wrong += check(\"{0}{1}\", {2}, {0}{3});\n", name,
                                   leaf.path, want, more);
        }
    }

    const Tree& tree_;
    const KernelText& kernel_;
    std::string set_up_;
    std::string launch_;
    std::string checks_;
    unsigned check_count_ = 0;
    bool uploads_ = false;
    bool poisons_ = false;
};

}  // namespace

std::string standalone_source(const Program& program) {
    const Evaluation evaluation = evaluate_program(*program);
    if (!evaluation.refusal.empty()) {
        throw std::logic_error(
            fmt::format("the program has no defined result: {}", evaluation.refusal));
    }
    const Request& request = program->request;
    std::string text = fmt::format("// {} by miscue fuzz: seed {}, language version {}, sm_{}.\n",
                                   program->is_edited ? "Generated and reduced" : "Generated",
                                   request.seed, language_version, request.arch);
    if (!request.without.empty()) {
        text += fmt::format("// Without: {}\n", fmt::join(request.without, " "));
    }
    text += "#include <cstdio>\n#include <cstring>\n#include <vector>\n";
    text += preamble_of({&program, 1});
    KernelText kernel(*program, "");
    text += '\n';
    text += kernel.definition("kernel");
    return text + HostText(*program, kernel, evaluation.cells).text();
}

}  // namespace miscue::fuzz
