// Every variable's cells, with what it takes to notice uninitialised reads and races.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "fuzz/language/tree/tree.hpp"

namespace miscue::fuzz {

/// Thrown to end a run.
struct Refusal {
    std::string_view reason;
};

/// A place, or a pointer's value: one of `count` neighbours that start at a variable's cell
/// `first`.
struct Reference {
    std::uint16_t variable = 0;
    std::uint16_t first = 0;
    std::uint16_t count = 1;
    std::uint16_t index = 0;

    [[nodiscard]] unsigned cell(unsigned cells_each) const { return first + index * cells_each; }
};

class CellMemory {
public:
    explicit CellMemory(const Tree& tree);

    Bits load(VariableId variable, unsigned cell, unsigned thread) {
        Store& store = stores_[variable];
        const std::size_t at = thread * store.stride + cell;
        if (store.defined[at] == 0) throw Refusal{"uninitialised"};
        if (!store.history.empty()) note_access(store.history[at], reading, thread);
        return store.cells[at];
    }

    void store(VariableId variable, unsigned cell, unsigned thread, Bits value) {
        Store& store = stores_[variable];
        const std::size_t at = thread * store.stride + cell;
        if (!store.history.empty()) note_access(store.history[at], writing, thread);
        store.defined[at] = 1;
        store.cells[at] = value;
    }

    /// The cell that an atomic changes. Atomics of one kind commute; those of two kinds race.
    Bits& update(VariableId variable, unsigned cell, unsigned thread, Atomic atomic);
    void forget(VariableId variable, unsigned thread);
    void synchronise_block() { ++block_epoch_; }
    void synchronise_warp(unsigned warp) { ++warp_epochs_[warp]; }
    FinalCells take_cells();

private:
    static constexpr unsigned reading = 0;
    static constexpr unsigned writing = 1;
    static constexpr unsigned first_atomic = 2;
    static constexpr int several = -1;

    /// Those who accessed a cell in one way since the last barrier.
    struct Accessors {
        unsigned way = 0;
        unsigned block_epoch = 0;
        unsigned warp_epoch = 0;
        int warp = 0;
        int thread = 0;
    };
    using History = std::vector<Accessors>;

    struct Store {
        std::size_t stride = 0;  ///< 0 if all threads see the same cells.
        Cells cells;
        std::vector<std::uint8_t> defined;
        std::vector<History> history;  ///< Empty if no two threads can write the same cell.
    };

    void note_access(History& history, unsigned way, unsigned thread);

    std::vector<Store> stores_;
    unsigned block_epoch_ = 0;
    std::vector<unsigned> warp_epochs_;
};

}  // namespace miscue::fuzz
