"""`growcut`: the set-up and the steps of a cellular automaton that segments a volume."""

import itertools
import math
from dataclasses import dataclass

from generator.c_types import SCALARS, Scalar, scalar_of
from generator.family_file import Choice
from generator.kernel import Argument, Dim3, Kernel, grid_over, integer, pointer, round_up

LABEL = SCALARS["u8"]
WEIGHT = SCALARS["f32"]
BORDER_BYTES = 128
CONVERGE_VOLUMES = 2
CONVERGE_THREADS = 64

DIMENSIONS_OF_NEIGHBOURS = {"4": 2, "8": 2, "6": 3, "26": 3}
STEP_BLOCKS: dict[int, Dim3] = {2: (16, 8, 1), 3: (8, 4, 2)}
# By dimensions, and by whether the block divides the number of voxels.
CONVERGE_EXTENTS: dict[tuple[int, bool], Dim3] = {
    (2, False): (11, 9, 1),
    (2, True): (16, 8, 1),
    (3, False): (5, 5, 3),
    (3, True): (4, 4, 4),
}
# The weight of a seed, and of a voxel that nothing has reached.
FORMS = {"strength": ("1.0f", "0.0f"), "distance": ("0.0f", "INFINITY")}
# The width of the range of intensities that the reference draws.
INTENSITY_RANGES = {"u8": 255, "u16": 65535, "i16": 65535, "f32": 255}
PITCHES = {
    "tight": "without gaps between rows",
    "elements": "with an odd pitch, counted in elements",
    "bytes": "with a pitch in bytes",
    "border": "given as `cudaPitchedPtr`",
}
FLAGS = {
    "atomic_or": "`atomicOr`",
    "atomic_add": "`atomicAdd`",
    "warp_vote": "a vote in each warp",
    "block_vote": "`__syncthreads_or`",
}


@dataclass(frozen=True)
class Volume:
    """The extent of a case's volumes, and how their rows lie in memory."""

    dimensions: int
    extent: Dim3
    size: str
    pitch: str

    @property
    def clause(self) -> str:
        extent = " x ".join(map(str, self.extent[: self.dimensions]))
        return f"{extent} voxels, {PITCHES[self.pitch]}"

    @property
    def named_extents(self) -> list[tuple[str, int]]:
        return list(zip(("width", "height", "depth"), self.extent, strict=True))[: self.dimensions]

    @property
    def border(self) -> int:
        return BORDER_BYTES if self.pitch == "border" else 0

    def pitch_bytes(self, scalar: Scalar, border: int = 0) -> int:
        width = self.extent[0]
        if self.pitch == "elements":
            return ((width + 2) | 1) * scalar.size
        alignment = {"tight": 1, "bytes": 64, "border": 128}[self.pitch]
        return round_up(width * scalar.size + 2 * border, alignment)

    def buffer(self, name: str, scalar: Scalar, *, writable: bool) -> Argument:
        pointee = str(scalar) if writable else f"const {scalar}"
        if self.pitch == "tight":
            return pointer(pointee, name)
        border = self.border if name.endswith("weights") else 0
        pitch = self.pitch_bytes(scalar, border)
        if self.pitch == "border":
            declaration = f"cudaPitchedPtr {name}"
            sizes = [pitch, self.extent[0] * scalar.size + 2 * border, self.extent[1]]
        else:
            declaration = f"Rows<{pointee}> {name}"
            sizes = [pitch // scalar.size if self.pitch == "elements" else pitch]
        numbers = ({"type": "u64", "value": size} for size in sizes)
        return Argument(declaration, ({"address": name}, *numbers))

    def state(self, prefix: str, *, writable: bool) -> list[Argument]:
        return [
            self.buffer(f"{prefix}labels", LABEL, writable=writable),
            self.buffer(f"{prefix}weights", WEIGHT, writable=writable),
        ]

    @property
    def extent_arguments(self) -> list[Argument]:
        return [integer(*named) for named in self.named_extents] if self.size == "ragged" else []

    def parameters(self, task: str, voxel: Scalar) -> dict[str, object]:
        return {
            "task": task,
            "extent": self.extent,
            "voxel": voxel.name,
            "voxel_pitch": self.pitch_bytes(voxel),
            "label_pitch": self.pitch_bytes(LABEL),
            "weight_pitch": self.pitch_bytes(WEIGHT, self.border),
            "weight_border": self.border,
        }

    @property
    def extents_of_pointwise_kernel(self) -> list[tuple[str, int]]:
        """Without a bounds check only addresses need extents, and nvcc warns of unused ones."""
        needed = {"width": self.pitch == "tight", "height": self.dimensions == 3, "depth": False}
        return [named for named in self.named_extents if self.size != "even" or needed[named[0]]]

    @property
    def context(self) -> dict[str, object]:
        return {
            "size": self.size,
            "pitch": self.pitch,
            "extents": self.named_extents,
            "axes": "xyz"[: self.dimensions],
            "is_3d": self.dimensions == 3,
            "border": self.border,
            "has_weights": True,
            "first_row": "",
        }


@dataclass(frozen=True)
class Automaton:
    """The rule by which neighbours take over a voxel, and how the kernel applies it."""

    clause: str
    voxel: Scalar
    parameters: dict[str, object]
    context: dict[str, object]


def build_copy(choice: Choice) -> Kernel:
    voxel = scalar_of(choice, "voxel")
    block, volume = _flat_blocks(choice)
    return Kernel(
        summary=f"Copies a volume of `{voxel}`: {volume.clause}",
        grid=grid_over(volume.extent, block),
        block=block,
        arguments=[
            volume.buffer("image", voxel, writable=False),
            volume.buffer("copy", voxel, writable=True),
            *volume.extent_arguments,
        ],
        parameters=volume.parameters("copy", voxel),
        context={
            **volume.context,
            "extents": volume.extents_of_pointwise_kernel,
            "voxel": voxel,
            "has_weights": False,
        },
    )


def build_seed(choice: Choice) -> Kernel:
    form = choice.word("form", FORMS)
    block, volume = _flat_blocks(choice)
    return Kernel(
        summary="Sets GrowCut up, by copying the seeds into both label buffers and filling both "
        f"{form} buffers: {volume.clause}",
        grid=grid_over(volume.extent, block),
        block=block,
        arguments=[
            volume.buffer("seeds", LABEL, writable=False),
            *volume.state("", writable=True),
            *volume.state("next_", writable=True),
            *volume.extent_arguments,
        ],
        parameters={**volume.parameters("seed", LABEL), "form": form},
        context={
            **volume.context,
            "extents": volume.extents_of_pointwise_kernel,
            **_form_context(form),
        },
    )


def build_step(choice: Choice) -> Kernel:
    dimensions = _dimensions_of(choice)
    block = STEP_BLOCKS[dimensions]
    volume = _volume_under(choice, dimensions, block)
    automaton = _automaton_of(choice)
    return Kernel(
        summary=f"One step of GrowCut over {volume.clause}: {automaton.clause}",
        grid=grid_over(volume.extent, block),
        block=block,
        arguments=[
            volume.buffer("image", automaton.voxel, writable=False),
            *volume.state("", writable=False),
            *volume.state("next_", writable=True),
            pointer("unsigned", "changed"),
            *volume.extent_arguments,
        ],
        parameters={
            **volume.parameters("step", automaton.voxel),
            **automaton.parameters,
            "block": block,
            "counts": choice.text("flag") == "atomic_add",
        },
        context={
            **volume.context,
            **automaton.context,
            "tile_size": [side + 2 for side in block[:dimensions]],
            "threads": math.prod(block),
        },
    )


def build_converge(choice: Choice) -> Kernel:
    dimensions = _dimensions_of(choice)
    extent = CONVERGE_EXTENTS[dimensions, choice.text("size") == "even"]
    volume = _volume_of(choice, dimensions, extent)
    automaton = _automaton_of(choice)
    in_global = choice.text("memory") == "global"
    return Kernel(
        summary=f"Each block runs GrowCut until nothing changes, on its own {volume.clause}: "
        f"{automaton.clause}",
        grid=(CONVERGE_VOLUMES, 1, 1),
        block=(CONVERGE_THREADS, 1, 1),
        arguments=[
            volume.buffer("image", automaton.voxel, writable=False),
            volume.buffer("seeds", LABEL, writable=False),
            *volume.state("", writable=True),
            *(volume.state("next_", writable=True) if in_global else []),
            pointer("unsigned", "steps"),
            *volume.extent_arguments,
        ],
        parameters={
            **volume.parameters("converge", automaton.voxel),
            **automaton.parameters,
            "volumes": CONVERGE_VOLUMES,
            "both_buffers": in_global,
        },
        context={
            **volume.context,
            **automaton.context,
            "tile_size": extent[:dimensions],
            "first_row": "first_row + ",
        },
    )


def _dimensions_of(choice: Choice) -> int:
    return DIMENSIONS_OF_NEIGHBOURS[choice.word("neighbours", DIMENSIONS_OF_NEIGHBOURS)]


def _volume_of(choice: Choice, dimensions: int, extent: Dim3) -> Volume:
    size = choice.word("size", ("ragged", "fixed", "even"))
    return Volume(dimensions, extent, size, choice.word("pitch", PITCHES))


def _volume_under(choice: Choice, dimensions: int, block: Dim3) -> Volume:
    """A volume that two blocks cover in each direction; unless it is `even`, with some to spare."""
    spare = (0, 0, 0) if choice.text("size") == "even" else (3, 1, 1)
    width, height, depth = (max(2 * block[i] - spare[i], 2) for i in range(3))
    return _volume_of(choice, dimensions, (width, height, depth if dimensions == 3 else 1))


def _flat_blocks(choice: Choice) -> tuple[Dim3, Volume]:
    block = (*choice.two_numbers("block", "x", 1024), 1)
    return block, _volume_under(choice, choice.number("dimensions", 2, 3), block)


def _form_context(form: str) -> dict[str, object]:
    return {"form": form, "seed_weight": FORMS[form][0], "empty_weight": FORMS[form][1]}


def _automaton_of(choice: Choice) -> Automaton:
    neighbours = int(choice.text("neighbours"))
    dimensions = _dimensions_of(choice)
    voxel = SCALARS[choice.word("voxel", INTENSITY_RANGES)]
    form = choice.word("form", FORMS)
    memory = choice.word("memory", ("global", "shared"))
    arithmetic = choice.word("arithmetic", ("rn", "pow2"))
    flag = choice.word("flag", FLAGS)
    max_intensity = INTENSITY_RANGES[voxel.name] + (arithmetic == "pow2")
    diagonals = neighbours > 2 * dimensions
    offsets = [
        offset[::-1]
        for offset in itertools.product((-1, 0, 1), repeat=dimensions)
        if any(offset) and (diagonals or sum(map(abs, offset)) == 1)
    ]
    return Automaton(
        clause=f"`{voxel}` intensities, {neighbours} neighbours read from {memory} memory, a "
        f"{form} as each voxel's weight, and changes noted by {FLAGS[flag]}",
        voxel=voxel,
        parameters={"neighbours": neighbours, "form": form, "max_intensity": max_intensity},
        context={
            **_form_context(form),
            "voxel": voxel,
            "memory": memory,
            "arithmetic": arithmetic,
            "flag": flag,
            "walk": choice.word("walk", ("nested", "rolled", "table")),
            "max_intensity": max_intensity,
            "diagonals": diagonals,
            "offsets": offsets,
        },
    )
