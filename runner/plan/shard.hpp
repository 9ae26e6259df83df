// Splits a plan by the names of its cells alone, so that every machine arrives at the same parts.
#pragma once

#include <string>

#include "base/results/run_record.hpp"
#include "runner/plan/plan.hpp"

namespace miscue {

/// A digest of the cells and of what is expected of them, whatever their order, engines or paths.
std::string selection_of(const Plan& plan);

/// Drops the cells of the other shards. Those that share a front step stay together.
void keep_shard(Plan& plan, Shard shard);

}  // namespace miscue
