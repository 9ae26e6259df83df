"""For each family and each of its templates, the function that computes a case's kernel."""

from collections.abc import Callable, Mapping

from generator.families import struct_split
from generator.family_file import Choice
from generator.kernel import Kernel

BUILDERS: Mapping[str, Mapping[str, Callable[[Choice], Kernel]]] = {
    "struct_split": {
        "original.cu.j2": struct_split.build_original,
        "select.cu.j2": struct_split.build_select,
    },
}
