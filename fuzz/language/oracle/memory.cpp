#include "fuzz/language/oracle/memory.hpp"

#include <algorithm>

#include "fuzz/language/oracle/oracle.hpp"
#include "fuzz/language/tree/usage.hpp"

namespace miscue::fuzz {

CellMemory::CellMemory(const Tree& tree)
    : stores_(tree.variables.size()), warp_epochs_(tree.threads / warp_threads + 1) {
    const Usage usage(tree);
    std::vector<bool> is_result(stores_.size());
    for (const Function& function : tree.functions) {
        if (function.result) is_result[*function.result] = true;
    }
    for (std::size_t id = 0; id < stores_.size(); ++id) {
        if (!usage.variables[id].appears && !is_result[id]) continue;
        const Variable& variable = tree.variables[id];
        Store& store = stores_[id];
        const std::size_t cells = tree.shapes[variable.shape].cells;
        const bool is_private = variable.home == Home::local || variable.home == Home::global;
        store.stride = is_private ? cells : 0;
        const std::size_t size = is_private ? cells * tree.threads : cells;
        store.cells =
            variable.data ? *variable.data : Cells(size, Bits{0x0101010101010101} * poison_byte);
        store.defined.assign(size, variable.data ? 1 : 0);
        if (!is_private && usage.variables[id].may_change) store.history.resize(size);
    }
}

Bits& CellMemory::update(VariableId variable, unsigned cell, unsigned thread, Atomic atomic) {
    Store& store = stores_[variable];
    if (store.history.empty()) throw Refusal{"atomic-on-private-memory"};
    if (store.defined[cell] == 0) throw Refusal{"uninitialised"};
    note_access(store.history[cell], first_atomic + static_cast<unsigned>(atomic), thread);
    return store.cells[cell];
}

void CellMemory::forget(VariableId variable, unsigned thread) {
    Store& store = stores_[variable];
    std::fill_n(store.defined.begin() + thread * store.stride, store.stride, 0);
}

FinalCells CellMemory::take_cells() {
    FinalCells all;
    for (Store& store : stores_) all.push_back(std::move(store.cells));
    return all;
}

void CellMemory::note_access(History& history, unsigned way, unsigned thread) {
    const unsigned warp = thread / warp_threads;
    Accessors now{way, block_epoch_, warp_epochs_[warp], static_cast<int>(warp),
                  static_cast<int>(thread)};
    Accessors* same_way = nullptr;
    for (Accessors& earlier : history) {
        if (earlier.way == way) same_way = &earlier;
        const bool is_ordered =
            earlier.block_epoch != now.block_epoch || earlier.thread == static_cast<int>(thread) ||
            (earlier.warp == static_cast<int>(warp) && earlier.warp_epoch != now.warp_epoch);
        if (is_ordered) continue;
        if (earlier.way != way || way == writing) throw Refusal{"race"};
        now.thread = several;
        if (earlier.warp != now.warp) now.warp = several;
    }
    if (same_way != nullptr) {
        *same_way = now;
    } else {
        history.push_back(now);
    }
}

}  // namespace miscue::fuzz
