"""Times the engine beside its peers: `python -m benchmarks.engine_speed --help`."""

import os

# These pin OpenBLAS to an older processor, which would slow the peers.
for _name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(_name, None)
