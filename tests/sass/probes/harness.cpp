#include "tests/sass/probes/harness.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "base/launch/layout.hpp"
#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/process.hpp"
#include "simulator/sass/execute/basic_steps.hpp"
#include "simulator/sass/link.hpp"
#include "simulator/sass/simulate.hpp"

namespace miscue::sass_probes {
namespace {

namespace sass = simulator::sass;

constexpr unsigned thread = first_harness_register;
constexpr unsigned spare = thread + 1;
constexpr unsigned pointer = thread + 2;
constexpr unsigned descriptor = 60;
constexpr unsigned no_scoreboard = 7;

/// It keeps more values alive than a probe has registers, and so is long enough too.
std::string roomy_kernel() {
    constexpr int values = 72;
    std::string loads;
    std::string stores;
    for (int index = 0; index < values; ++index) {
        loads += fmt::format("ld.volatile.global.b32 %r{}, [%d+{}];\n", index, 4 * index);
        stores +=
            fmt::format("st.volatile.global.b32 [%d+{}], %r{};\n", 4 * index, values - 1 - index);
    }
    return fmt::format(
        ".version 8.0\n.target sm_90\n.address_size 64\n"
        ".visible .entry probe(.param .u64 words, .param .u64 constant) {{\n"
        ".reg .b32 %r<{}>;\n.reg .b64 %d;\nld.param.u64 %d, [words];\n{}{}ret;\n}}\n",
        values, loads, stores);
}

/// Writes the few instructions of the harness, each as bits and as text.
class Writer {
public:
    void prologue(std::size_t thread_bytes) {
        add(varying(0x2100, 0x7919).with(field::result, thread), "S2R R{}, SR_TID.X", thread);
        add(varying(0x2500, 0x7919).with(field::result, spare), "S2R R{}, SR_CTAID.X", spare);
        add(multiply(0x7824, thread, spare, block_threads), "IMAD R{0}, R{1}, {2:#x}, R{0}", thread,
            spare, block_threads);
        add(varying(0xa00, 0x8400'ff00'7b82).with(field::result, pointer),
            "LDC.64 R{}, c[0x0][0x210]", pointer);
        add(multiply(0x7825, pointer, thread, thread_bytes).with({73, 1}, 0),
            "IMAD.WIDE.U32 R{0}, R{1}, {2:#x}, R{0}", pointer, thread, thread_bytes);
        add(fixed(0xa00, 0x8200'0000'7ab9).with(field::result, descriptor),
            "ULDC.64 UR{}, c[0x0][0x208]", descriptor);
        pause();
    }

    void load(const Slot& slot, std::size_t index) {
        const unsigned to = slot.kind == Kind::general ? slot.number : spare;
        add(access(0x7981, index).with(field::result, to).with(field::second, descriptor),
            "LDG.E R{}, {}", to, address(index));
        if (slot.kind == Kind::general) return;
        if (slot.kind == Kind::uniform) {
            return add(
                fixed(0xe'0000, 0x72ca).with(field::result, slot.number).with(field::first, spare),
                "R2UR UR{}, R{}", slot.number, spare);
        }
        add(fixed(0, 0x7f'0000'7804).with(field::first, spare), "R2P PR, R{}, 0x7f", spare);
        for (unsigned number = 0; slot.kind == Kind::uniform_predicate && number < 7; ++number) {
            add(fixed(0x100, 0x3f'7886)
                    .with(field::predicate_result, number)
                    .with(field::predicate_source, number),
                "VOTEU.ANY UP{0}, P{0}", number);
        }
    }

    void store(const Slot& slot, std::size_t index) {
        for (unsigned number = 0; slot.kind == Kind::uniform_predicate && number < 7; ++number) {
            add(fixed(0x03f0'f008 | 7 << 20, 0x781c)
                    .with(field::predicate_result, number)
                    .with(field::third_predicate, number),
                "PLOP3.LUT P{0}, PT, PT, PT, UP{0}, 0x80, 0x0", number);
        }
        if (slot.kind == Kind::uniform) {
            add(fixed(0x0800'0f00, 0x7c02)
                    .with(field::result, spare)
                    .with(field::second, slot.number),
                "MOV R{}, UR{}", spare, slot.number);
        } else if (slot.kind != Kind::general) {
            add(fixed(0, 0x7f'ff00'7803).with(field::result, spare), "P2R R{}, PR, RZ, 0x7f",
                spare);
        }
        const unsigned from = slot.kind == Kind::general ? slot.number : spare;
        add(access(0x7986, index)
                .with(field::second, from)
                .with(field::third, descriptor)
                .with(field::predicate_result, 0)
                .with(field::result_scoreboard, no_scoreboard),
            "STG.E {}, R{}", address(index), from);
    }

    /// Covers latencies that are longer than an instruction can stall.
    void pause() { code.insert(code.end(), 2, {no_operation, "NOP"}); }
    void exit() { add(fixed(0x0380'0000, 0x794d), "EXIT"); }

    std::vector<Spelt> code;

private:
    static Encoding fixed(std::uint64_t high, std::uint64_t low) {
        return Encoding::of(high, low).scheduled(false);
    }
    static Encoding varying(std::uint64_t high, std::uint64_t low) {
        return Encoding::of(high, low).scheduled(true);
    }
    static Encoding multiply(std::uint64_t opcode, unsigned sum, unsigned factor, std::size_t by) {
        return fixed(0x078e'0200, opcode)
            .with(field::result, sum)
            .with(field::first, factor)
            .with(field::literal, by)
            .with(field::third, sum);
    }
    static Encoding access(std::uint64_t opcode, std::size_t index) {
        return varying(0x0c1e'1900, opcode)
            .with(field::first, pointer)
            .with(field::offset, 4 * index);
    }
    static std::string address(std::size_t index) {
        return fmt::format("desc[UR{}][R{}.64{}]", descriptor, pointer,
                           index == 0 ? "" : fmt::format("+{:#x}", 4 * index));
    }

    template <class... Values>
    void add(Encoding encoding, fmt::format_string<Values...> text, Values&&... values) {
        code.push_back({encoding, fmt::format(text, std::forward<Values>(values)...)});
    }
};

template <class T>
Bytes bytes_of(std::span<const T> items) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(items.data());
    return {first, first + items.size_bytes()};
}

}  // namespace

Harness::Harness(const fs::path& ptxas) {
    const TempFolder folder;
    write_file(folder.path() / "probe.ptx", roomy_kernel());
    const ProcessResult result = run_process(
        {{ptxas, "-arch", "sm_90", "probe.ptx", "-o", "probe.cubin"}, folder.path()}, Seconds(60));
    if (!result.succeeded()) throw SetupError("ptxas cannot make the harness: " + result.output);
    cubin_ = read_file(folder.path() / "probe.cubin");
    for (const sass::Section& section : sass::read_cubin(cubin_).sections) {
        if (section.name != ".text.probe") continue;
        code_offset_ = section.bytes.data() - cubin_.data();
        room_ = section.bytes.size() / sizeof(Encoding);
    }
}

void Harness::splice(ProbeKernel& kernel, std::vector<Spelt> code) const {
    kernel.cubin = cubin_;
    kernel.listing = "\t.section\t.text.probe,\"ax\"\n";
    if (code.size() > room_) throw SetupError("the harness has no room for the probe");
    code.resize(room_, {no_operation, "NOP"});
    for (std::size_t index = 0; index < room_; ++index) {
        const auto& [encoding, text] = code[index];
        std::memcpy(&kernel.cubin[code_offset_ + index * sizeof encoding], &encoding,
                    sizeof encoding);
        kernel.listing += fmt::format("/*{:04x}*/ {} ;\n", index * sizeof encoding, text);
    }
}

bool Harness::is_modelled(const Spelt& instruction) const {
    ProbeKernel kernel;
    splice(kernel, {instruction});
    const sass::Program program(kernel.cubin, kernel.listing, sass::decode_routine);
    const sass::Code& code = program.code_of(program.routine_at(0));
    return code.steps.front().run != sass::run_unmodelled;
}

ProbeKernel Harness::kernel_for(const Spelt& probe) const {
    ProbeKernel kernel{.launch = {.kernel = "probe", .block = {block_threads}},
                       .operands = operands_of(sass::parse_statement(probe.text))};
    const Operands& operands = kernel.operands;
    Writer writer;
    writer.prologue(4 * operands.slots.size());
    // The uniform predicates pass through the others, so they are set first and fetched last.
    for (std::size_t index = operands.slots.size(); index-- > 0;)
        writer.load(operands.slots[index], index);
    writer.pause();
    writer.code.push_back(probe);
    writer.pause();
    for (std::size_t index = 0; index < operands.slots.size(); ++index) {
        writer.store(operands.slots[index], index);
    }
    writer.exit();
    splice(kernel, std::move(writer.code));

    Launch& launch = kernel.launch;
    launch.grid = {static_cast<std::uint32_t>(operands.threads() / block_threads)};
    const std::uint64_t address =
        add_allocation(launch.memory, "words", bytes_of(std::span(operands.words)));
    launch.arguments = {bytes_of(std::span(&address, 1)),
                        bytes_of(std::span(&operands.constant, 1))};
    return kernel;
}

bool fits_harness(const Statement& statement) {
    const auto fits = [](const sass::Operand& operand) {
        switch (operand.kind) {
            case Kind::general:
                return operand.number == sass::zero_register || operand.number + 1 < thread;
            case Kind::uniform:
                return operand.number == sass::zero_uniform || operand.number + 1 < thread;
            case Kind::constant:
                return operand.number == 0 && operand.value == constant_offset &&
                       !operand.address.general && !operand.address.uniform;
            case Kind::low_address:
            case Kind::high_address: return false;
            default: return true;
        }
    };
    return sass::computes_values(statement.opcode) && std::ranges::all_of(statement.operands, fits);
}

Outcome simulate_probe(const ProbeKernel& kernel, simulator::Variation variation) {
    return sass::simulate(
               *sass::load_module(kernel.cubin, kernel.listing), kernel.launch,
               {.options = {.check = false, .variation = variation}, .trusts_model = true})
        .outcome;
}

std::vector<std::uint32_t> words_of(const Outcome& outcome) {
    const Bytes& bytes = outcome.memory.allocations.at(0).bytes;
    std::vector<std::uint32_t> words(bytes.size() / 4);
    std::memcpy(words.data(), bytes.data(), bytes.size());
    return words;
}

}  // namespace miscue::sass_probes
