"""toy_manifest.py CASES OUT: cuts the manifest down to struct_split's original and 8 more."""

import json
import sys
from pathlib import Path

manifest = json.loads((Path(sys.argv[1]) / "manifest.json").read_text())
cases = manifest["cases"]
alone = [case for case in cases if case["name"] == "struct_split/original"]
batch = [case for case in cases if case["batch"] == "struct_split/quick" and not case["symbols"]]
toy = {**manifest, "cases": alone + batch[:8], "known_faults": []}
Path(sys.argv[2]).write_text(json.dumps(toy))
