"""Print the tables of the manual: python -m benchmarks DATA [SECTION]..."""

import os
import sys
from importlib import import_module
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
if len(sys.argv) < 2:
    sys.exit(__doc__)
modules = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))
for name in sys.argv[2:] or modules:
    module = import_module(f"benchmarks.{name}")
    if hasattr(module, "run"):
        print(f"## {name}\n\n{module.run(Path(sys.argv[1]))}", flush=True)
