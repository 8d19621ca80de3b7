"""Writes H.264 in MP4, as slide programs and browsers play it."""

from io import BytesIO
from typing import BinaryIO

import av
from av.video.reformatter import ColorRange, Colorspace
from PIL import ImageOps

from kmeans_gui.export.figures.film import TICK_MS, Camera, shots
from kmeans_gui.export.figures.page import Page
from kmeans_gui.export.figures.steps import Steps
from kmeans_gui.export.figures.subject import Subject
from kmeans_gui.progress import Progress

BT709 = 1  # FFmpeg's code for it. Players guess the colours of a video that names none.
QUALITY = {"crf": "18", "preset": "veryfast", "tune": "animation"}


def write_mp4(file: BinaryIO, subject: Subject, plot: str, page: Page, progress: Progress) -> None:
    steps, camera = Steps(subject, progress), Camera(plot, page, progress)
    across, down = page.pixels
    to_even = 0, 0, across % 2, down % 2
    video = BytesIO()  # since av hides the cause when it cannot write to a file
    with av.open(video, "w", format="mp4") as container:
        stream = container.add_stream("libx264", rate=1000 // TICK_MS, options=QUALITY)
        codec, tick = stream.codec_context, 0
        codec.width, codec.height = across + across % 2, down + down % 2
        codec.pix_fmt = "yuv420p"
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        for shot, duration in shots(steps):
            picture = ImageOps.expand(camera.picture(shot), to_even, page.look.paper)
            frame = av.VideoFrame.from_image(picture).reformat(
                format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
            )
            for _ in range(duration // TICK_MS):
                frame.pts, tick = tick, tick + 1
                container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    file.write(video.getvalue())
