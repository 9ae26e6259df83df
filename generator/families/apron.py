"""`apron`: a filter reads each pixel's window from a shared tile that has a border."""

from dataclasses import dataclass

from generator import expressions
from generator.c_types import SCALARS, Scalar, Vector, vector_of
from generator.family_file import Choice
from generator.kernel import Dim3, Kernel, grid_over, integer, pointer

SHARED_LIMIT = 48 * 1024
LARGEST_RADIUS = 255


@dataclass(frozen=True)
class Border:
    clause: str
    block: tuple[int, int]
    image: tuple[int, int]
    dynamic_radii: tuple[int, ...]


# No block divides its image. Images are small, since every pixel reads its whole window.
BORDERS = {
    "row": Border("left and right", (32, 2), (37, 3), (0, 1, 2, 7, 16, 33, 49)),
    "column": Border("above and below", (4, 16), (3, 37), (0, 1, 2, 7, 16, 33, 49)),
    "square": Border("all round", (8, 8), (11, 9), (0, 1, 2, 5, 9)),
}
EDGES = {
    "clamp": "its nearest pixel repeats",
    "zero": "pixels are zero",
    "wrap": "it wraps around",
    "mirror": "it is mirrored",
}
FILTERS = {"weighted": "a weighted sum", "mean": "the mean", "max": "the maximum"}
CUT_LOOPS = {
    "by2": "unrolled by 2",
    "by3": "unrolled by 3",
    "by5": "unrolled by 5",
    "falling": "that counts down from zero",
}


@dataclass(frozen=True)
class Total:
    """The running result for one component of the pixel."""

    name: str
    update: str


def build_filter(choice: Choice) -> Kernel:
    pixel = vector_of(choice, "pixel")
    border_name = choice.word("border", BORDERS)
    border = BORDERS[border_name]
    edge = choice.word("edge", EDGES)
    filter_name = choice.word("filter", FILTERS)
    loops = choice.word("loops", ("free", "rolled", *CUT_LOOPS))
    most_taps = choice.number("taps", 1, 2 * LARGEST_RADIUS) if loops in CUT_LOOPS else 0
    choice.require(not most_taps or border_name != "square", "only a 1D window can be cut")
    choice.require(pixel.element.bits <= 32, "a total has no room for 64-bit components")
    sides = choice.two_numbers("block", "x", 1024) if "block" in choice.values else border.block
    block = (*sides, 1)
    width, height = (border.image[0], 1) if sides[1] == 1 else border.image

    templated = choice.text("radii") != "dynamic"
    labels = _labels_of(choice) if templated else []
    tiles = [
        _tile_bytes(pixel, block, border_name, radius) for radius in labels or border.dynamic_radii
    ]
    choice.require((sum if templated else max)(tiles) <= SHARED_LIMIT, "its tiles are too large")
    # Falling order keeps a slice's number from standing in for its radius.
    radii = [labels[-1] + 1, *reversed(labels)] if templated else list(border.dynamic_radii)
    sized_by = (
        f"a template argument from {labels[0]} to {labels[-1]}, picked by a `switch`"
        if templated
        else "known only at run time, in dynamic shared memory"
    )
    cut = f". A loop {CUT_LOOPS[loops]} reads at most {most_taps} pixels" if most_taps else ""
    return Kernel(
        summary=f"Takes {FILTERS[filter_name]} of each pixel's window in an image of `{pixel}`, "
        f"from a tile with a border {border.clause}. The radius is {sized_by}; "
        f"beyond the image, {EDGES[edge]}{cut}",
        grid=grid_over((width, height, len(radii)), block),
        block=block,
        arguments=[
            pointer(f"const {pixel}", "image"),
            pointer("const int", "radii"),
            pointer(str(pixel), "out"),
            integer("width", width),
            integer("height", height),
        ],
        parameters={
            "type": pixel.element.name,
            "components": pixel.count,
            "width": width,
            "height": height,
            "border": border_name,
            "edge": edge,
            "filter": filter_name,
            "radii": radii,
            "largest_radius": labels[-1] if templated else max(radii),
            **({"most_taps": most_taps} if most_taps else {}),
        },
        context={
            **choice.values,
            **_totals_context(pixel, filter_name),
            "pixel": pixel,
            "block": block,
            "templated": templated,
            "labels": labels,
            "most_taps": most_taps,
        },
        shared_bytes=0 if templated else max(tiles),
    )


def _labels_of(choice: Choice) -> list[int]:
    first, last = choice.two_numbers("radii", "_", LARGEST_RADIUS)
    if first > last:
        raise choice.error("radii", f"`{choice.text('radii')}` must rise")
    choice.word("call", ("inline", "noinline"))
    return list(range(first, last + 1))


def _tile_bytes(pixel: Vector, block: Dim3, border: str, radius: int) -> int:
    width = block[0] + (0 if border == "column" else 2 * radius)
    height = block[1] + (0 if border == "row" else 2 * radius)
    return width * height * pixel.size


def _total_type(component: Scalar, filter_name: str) -> Scalar:
    if component.is_float or filter_name == "max":
        return component
    if filter_name == "weighted":
        return SCALARS["u32"]
    return SCALARS["i64" if component.bits == 32 else "i32"]


def _totals_context(pixel: Vector, filter_name: str) -> dict[str, object]:
    component = pixel.element
    total_type = _total_type(component, filter_name)
    totals, results = [], []
    for path in pixel.paths:
        name, value = f"total{path.replace('.', '_')}", f"pixel{path}"
        updates = {
            "weighted": f"{name} += weight * {value};",
            "mean": f"{name} += {value};",
            "max": f"{name} = {expressions.extreme(component, 'max', name, value)};",
        }
        totals.append(Total(name, updates[filter_name]))
        result = f"({name} / taps)" if filter_name == "mean" else name
        results.append(expressions.cast(total_type, component, result))
    return {
        "total_type": total_type,
        "start": component.lowest if filter_name == "max" else "0",
        "totals": totals,
        "result": pixel.make(results),
    }
