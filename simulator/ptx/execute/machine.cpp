#include "simulator/ptx/execute/machine.hpp"

#include <fmt/core.h>

namespace miscue::simulator::ptx {
namespace {

/// The constant bank is never written, though its rows are handed out like the others.
std::byte* bank_at(const std::vector<Words>& rows) {
    return reinterpret_cast<std::byte*>(const_cast<Words*>(rows.data()));
}

union SavedRow {
    LaneMask mask;
    Words words;
    Wides wides;
};

}  // namespace

Machine::Machine(const Program& program, const Options& options)
    : program_(program),
      ops_(program.ops.data()),
      operands_(program.operands.data()),
      planes_(options.check ? 2 : 1),
      value_context_{.variation = options.variation} {
    for (unsigned plane = 0; plane < planes_; ++plane) {
        scratch_[plane].resize(program.scratch_rows);
        banks_[plane] = {nullptr, bank_at(scratch_[plane]),
                         bank_at(plane == value_plane ? program.constants : program.zeros)};
    }
}

void Machine::run(Warp& warp, Path path) {
    warp_ = &warp;
    path_ = path;
    lane_count_ = std::popcount(path.lanes);
    meeting_point_ = warp.paths.meeting_point(path.frame);
    value_context_.active = path.lanes;
    for (unsigned plane = 0; plane < planes_; ++plane) {
        banks_[plane][static_cast<unsigned>(Bank::frame)] = bank_at(path.frame->registers[plane]);
    }
    try {
        const Op* op = ops_ + path.pc;
        if (path.lanes == path.frame->lanes) {
            while (op != nullptr) op = op->run(*op, *this);
        } else {
            while (op != nullptr)
                op = op->writes_frame ? run_in_some_lanes(*op) : op->run(*op, *this);
        }
    } catch (Stop& stop) {
        stop.message += describe_calls(*path.frame);
        throw;
    }
}

/// Other lanes of the frame are elsewhere, so their part of each result is put back afterwards.
const Op* Machine::run_in_some_lanes(const Op& op) {
    std::array<SavedRow, 2 * most_operands> saved;
    const auto for_each_row = [&](auto visit) {
        SavedRow* spare = saved.data();
        for (const Operand& result : results(op)) {
            for (unsigned plane = 0; plane < planes_ && result.bank == Bank::frame; ++plane) {
                visit(result, plane, *spare++);
            }
        }
    };
    for_each_row([&](const Operand& result, unsigned plane, SavedRow& spare) {
        if (result.row == Row::word) return copy(spare.words, words(result, plane));
        if (result.row == Row::wide) return copy(spare.wides, wides(result, plane));
        spare.mask = mask(result, plane);
    });
    const Op* next = op.run(op, *this);
    for_each_row([&](const Operand& result, unsigned plane, const SavedRow& spare) {
        if (result.row == Row::word) return blend(words(result, plane), spare.words, ~lanes());
        if (result.row == Row::wide) return blend(wides(result, plane), spare.wides, ~lanes());
        mask(result, plane) = (mask(result, plane) & lanes()) | (spare.mask & ~lanes());
    });
    return next;
}

void Machine::mark_defined(const Operand& result) const {
    if (!checks()) return;
    if (result.row == Row::word) return fill(words(result, undefined_plane), 0);
    if (result.row == Row::wide) return fill(wides(result, undefined_plane), 0);
    mask(result, undefined_plane) = 0;
}

void Machine::set_uniform(const Operand& result, std::uint64_t value) const {
    mark_defined(result);
    if (result.row == Row::word) return fill(words(result), static_cast<std::uint32_t>(value));
    if (result.row == Row::wide) return fill(wides(result), value);
    mask(result) = value != 0 ? all_lanes : 0;
}

bool Machine::yields_at(const Op& from, std::uint32_t pc, LaneMask lanes) const {
    if (pc > pc_of(from)) return false;
    if (warp_->device.out_of_time()) warp_->check_time(lanes, from.site);
    if (!warp_->should_yield()) return false;
    warp_->paths.yield(lanes);
    return true;
}

const Op* Machine::jump_far(const Op& from, std::uint32_t pc) const {
    if (!yields_at(from, pc, lanes()) && pc < meeting_point_) return ops_ + pc;
    warp_->paths.add({path_.frame, pc, lanes()});
    return nullptr;
}

void Machine::send(const Op& from, std::uint32_t pc, LaneMask lanes) const {
    yields_at(from, pc, lanes);
    warp_->paths.add({path_.frame, pc, lanes});
}

const Op* Machine::resume(const Op& op) const {
    if (lanes() == warp_->live() && warp_->paths.waiting() == 0) return &op + 1;
    warp_->paths.add({path_.frame, pc_of(op) + 1, lanes()});
    return nullptr;
}

std::string Machine::describe(Site site) const {
    const Location& location = program_.locations[site];
    const auto place = [&](const SourceLine& source) {
        const auto file = program_.tree->files.find(source.file);
        return fmt::format("{}:{}", file != program_.tree->files.end() ? file->second : "?",
                           source.line);
    };
    if (location.source.line == 0) return fmt::format("PTX line {}", location.ptx_line);
    const std::string inlined =
        location.inlined_at.line != 0 ? "inlined at " + place(location.inlined_at) + ", " : "";
    return fmt::format("{} ({}PTX line {})", place(location.source), inlined, location.ptx_line);
}

/// The innermost calls, and the one in the kernel.
std::string Machine::describe_calls(const Frame& frame) const {
    constexpr std::uint32_t innermost = 4;
    std::string text;
    for (const Frame* callee = &frame; callee->caller != nullptr; callee = callee->caller) {
        if (frame.depth - callee->depth >= innermost && callee->depth > 1) continue;
        text += text.empty() ? "; called from " : ", from ";
        text += describe(ops_[callee->return_pc - 1].site);
    }
    return text;
}

}  // namespace miscue::simulator::ptx
