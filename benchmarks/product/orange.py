"""Times Orange's Interactive k-Means. Run by the Python of an environment that has it.

With no argument it shows iris and leaves. With a size, it prints an iteration's seconds.
"""

import os
import sys
import time

import numpy as np
from AnyQt.QtWidgets import QApplication
from Orange.data import Table
from orangecontrib.educational.widgets.owkmeans import OWKmeans

application = QApplication([])
widget = OWKmeans()
widget._animate = lambda _start, final, _update, done: done(final)  # animation off
widget.show()


def show(table):
    widget.set_data(table)
    application.processEvents()
    widget.repaint()


def iteration():
    began = time.perf_counter()
    for _half in range(2):
        widget.step()
        application.processEvents()
    return time.perf_counter() - began


if sys.argv[1:]:
    show(Table.from_numpy(None, np.random.default_rng(0).normal(size=(int(sys.argv[1]), 2))))
    print(min(iteration() for _ in range(3)), flush=True)
else:
    show(Table("iris"))
    print("shown", flush=True)
os._exit(0)
