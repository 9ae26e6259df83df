"""The command line: `python -m generator --cases DIR --out DIR`."""

import argparse
import sys
from pathlib import Path

from generator.expand import expand_all
from generator.known_faults import read_sightings
from generator.output import write_cases
from generator.table import DataError


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="generator", description="Expand case families into CUDA sources and a manifest."
    )
    parser.add_argument("--cases", type=Path, required=True, help="the folder of families")
    parser.add_argument("--out", type=Path, required=True, help="the folder to write or update")
    options = parser.parse_args()
    try:
        cases = expand_all(options.cases)
        sightings = read_sightings(options.cases, {case.name for case in cases})
        write_cases(cases, sightings, options.out)
    except (DataError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
