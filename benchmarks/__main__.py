"""python -m benchmarks: runs every benchmark in turn, each in a process of its own.

The window needs a display; on a server, put xvfb-run before the command. Any arguments, such as
--orange PYTHON, go to the benchmark of the whole product.
"""

import subprocess
import sys
from importlib.util import find_spec

LOCAL = ["engine_speed", "reading", "exploring", "figures", "tables"]
SPARK = ["speed 10000000x10 20000000x10 10000000x50", "memory 1000000x10 4000000x10 16000000x10"]

runs = [["product", *sys.argv[1:]], *([part] for part in LOCAL)]
runs += [["spark", *words.split()] for words in SPARK if find_spec("pyspark")]
for part, *arguments in runs:
    print(f"\n# {part}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{part}", *arguments], check=True)
