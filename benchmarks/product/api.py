"""The engine's public calls, on one array."""

import time

from engine import KMeans


def calls(points, k):
    def seconds(call):
        began = time.perf_counter()
        call()
        return time.perf_counter() - began

    model = KMeans(k, seed=0)
    for refine in (False, True):  # loads the kernels
        KMeans(k, seed=0, refine=refine).fit(points[:5000])
    return {
        "fit": seconds(lambda: model.fit(points)),
        "steps": seconds(lambda: list(model.steps(points))),
        "predict": seconds(lambda: model.predict(points)),
        "fit, refined": seconds(lambda: KMeans(k, seed=0, refine=True).fit(points)),
    }
