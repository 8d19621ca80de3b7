"""python -m benchmarks: runs every benchmark in turn, each in a process of its own.

The window needs a display; on a server, put xvfb-run before the command. Any arguments, such as
--orange PYTHON, go to the benchmark of the whole product.
"""

import subprocess
import sys
from importlib.util import find_spec

PARTS = ["product", "engine_speed", "reading", "exploring", "figures", "tables"]

for part in PARTS + ["spark"] * bool(find_spec("pyspark")):
    print(f"\n# {part}", flush=True)
    arguments = sys.argv[1:] if part == "product" else []
    subprocess.run([sys.executable, "-m", f"benchmarks.{part}", *arguments], check=True)
