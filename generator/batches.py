"""Decides which cases of a family are built as one file."""

from collections import defaultdict
from dataclasses import replace

from generator.kernel import OLDEST_ARCH, Case, ceil_div, round_up
from generator.table import DataError

CONSTANT_BANK_BYTES = 64 * 1024
LARGEST_ALIGNMENT = 32


def assign_batches(cases: list[Case], batch_size: int) -> list[Case]:
    """The same cases, each with its batch. Dealing them out in turn spreads the heavy ones."""
    pools: dict[str, list[Case]] = defaultdict(list)
    for case in cases:
        pools[_pool_of(case)].append(case)
    batched = []
    for pool, members in pools.items():
        count = 1 if members[0].quick else ceil_div(len(members), batch_size)
        for index in range(count):
            name = pool if members[0].quick else f"{pool}-{index + 1}"
            batch = [replace(case, batch=name) for case in members[index::count]]
            _check_constants(name, batch)
            batched += batch
    return batched


def _pool_of(case: Case) -> str:
    if case.name == f"{case.family}/original":
        return case.name
    arch = case.kernel.min_arch
    suffix = "" if arch == OLDEST_ARCH else f"-sm_{arch}"
    return f"{case.family}/{'quick' if case.quick else case.pool}{suffix}"


def _check_constants(name: str, batch: list[Case]) -> None:
    total = sum(
        round_up(constant.size, LARGEST_ALIGNMENT)
        for case in batch
        for constant in case.kernel.constants
    )
    if total >= CONSTANT_BANK_BYTES:
        raise DataError(
            f"{batch[0].family}/family.toml: `batch_size`: batch `{name}` has {total} bytes of "
            f"`__constant__` data, and must stay under {CONSTANT_BANK_BYTES}"
        )
