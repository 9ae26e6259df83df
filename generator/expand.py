"""Turns each family's choices into cases, by way of its builder and its templates."""

import math
import re
import textwrap
from pathlib import Path

import jinja2

from generator.batches import assign_batches
from generator.families import BUILDERS
from generator.family_file import FILE_NAME, Choice, read_family
from generator.kernel import Case, Kernel
from generator.table import DataError, unknown

FRAME_TEMPLATE = "case.cu.j2"
LINE_WIDTH = 100
MOST_THREADS = 1024


def expand_all(root: Path) -> list[Case]:
    """The cases of every folder of `root` that has a family file, in the manifest's order."""
    folders = sorted(file.parent for file in root.glob(f"*/{FILE_NAME}"))
    if not folders:
        raise DataError(f"{root}: no folder here has a `{FILE_NAME}`")
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(root),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    return [case for folder in folders for case in _expand_family(folder, templates)]


def _expand_family(folder: Path, templates: jinja2.Environment) -> list[Case]:
    if folder.name not in BUILDERS:
        raise DataError(f"{folder / FILE_NAME}: {unknown('family', folder.name, BUILDERS)}")
    family = read_family(folder)
    cases: dict[str, Case] = {}
    for choice in family.choices:
        case = _make_case(family.name, choice, templates)
        if case.kernel_name in cases:
            raise choice.group.error("name", f"two cases get the kernel name `{case.kernel_name}`")
        cases[case.kernel_name] = case
    return assign_batches(list(cases.values()), family.batch_size)


def _make_case(family: str, choice: Choice, templates: jinja2.Environment) -> Case:
    builders = BUILDERS[family]
    if choice.template not in builders:
        raise choice.group.error("template", unknown("template", choice.template, builders))
    kernel = builders[choice.template](choice)
    choice.require(math.prod(kernel.block) <= MOST_THREADS, "its block has too many threads")
    name = f"{family}/{choice.name}"
    kernel_name = re.sub(r"\W", "_", name)
    names = {"kernel_name": kernel_name, "case_namespace": f"case_{kernel_name}"}
    try:
        body = templates.get_template(f"{family}/{choice.template}").render(
            kernel.context, **names, signature=_signature(kernel_name, kernel)
        )
        source = templates.get_template(FRAME_TEMPLATE).render(
            names,
            name=name,
            summary_lines=textwrap.wrap(kernel.summary, LINE_WIDTH - len("// .")),
            kernel=kernel,
            body=re.sub(r"\n{3,}", "\n\n", body).strip(),
        )
    except jinja2.TemplateSyntaxError as error:
        raise DataError(f"{error.filename}:{error.lineno}: {error.message}") from error
    except jinja2.TemplateError as error:
        problem = f"`{choice.template}` fails on `{name}`: {type(error).__name__}: {error}"
        raise choice.group.error("template", problem) from error
    return Case(name, family, choice.quick, kernel_name, kernel, source, choice.pool)


def _signature(kernel_name: str, kernel: Kernel) -> str:
    lines = [f'extern "C" __global__ void {kernel_name}(']
    for argument in kernel.arguments:
        if len(lines) == 1 or len(lines[-1] + argument.declaration) + len(" ) {") > LINE_WIDTH:
            lines.append("   ")
        lines[-1] += f" {argument.declaration},"
    return "\n".join(lines).removesuffix(",") + ")"
