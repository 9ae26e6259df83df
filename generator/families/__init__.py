"""For each family and each of its templates, the function that computes a case's kernel."""

from collections.abc import Callable, Mapping

from generator.families import apron, growcut, reinterpret, shared_minmax, struct_split
from generator.family_file import Choice
from generator.kernel import Kernel

BUILDERS: Mapping[str, Mapping[str, Callable[[Choice], Kernel]]] = {
    "apron": {"filter.cu.j2": apron.build_filter},
    "growcut": {
        "copy.cu.j2": growcut.build_copy,
        "seed.cu.j2": growcut.build_seed,
        "step.cu.j2": growcut.build_step,
        "converge.cu.j2": growcut.build_converge,
    },
    "reinterpret": {
        "read.cu.j2": reinterpret.build_read,
        "write.cu.j2": reinterpret.build_write,
        "fields.cu.j2": reinterpret.build_fields,
    },
    "shared_minmax": {
        "original.cu.j2": shared_minmax.build_original,
        "reduce.cu.j2": shared_minmax.build_reduce,
    },
    "struct_split": {
        "original.cu.j2": struct_split.build_original,
        "select.cu.j2": struct_split.build_select,
        "redirect.cu.j2": struct_split.build_redirect,
    },
}
