"""The size and colours of a figure.

Plots are laid out in units, of which ordinary text is 12 high. They are the window's pixels, so
its sizes carry over, and the text size decides how many of them fit the page.
"""

from dataclasses import dataclass, replace

MM_PER_INCH, POINTS_PER_INCH = 25.4, 72
TEXT = 12
LEAST_UNITS = 360, 270  # a page too small for these gets smaller text
MOST_PIXELS = 50_000_000


@dataclass(frozen=True)
class Look:
    paper: str
    wash: str
    line: str
    outline: str
    text: str
    muted: str
    accent: str
    region_opacity: float


LIGHT = Look("#FFFFFF", "#F5F6F8", "#E3E6EB", "#CDD2DB", "#1B1F27", "#5C687B", "#1F5FD6", 22 / 255)
DARK = Look("#1B1F26", "#232831", "#2B313B", "#414957", "#E8EBF0", "#9DA8B9", "#5B92F5", 34 / 255)
# Its greys are see-through, so that they suit whatever lies behind.
CLEAR = replace(LIGHT, wash="#1B2F570B", line="#1B2F571F", outline="#1B2F5738")
LOOKS = {"light": LIGHT, "dark": DARK, "transparent": CLEAR}
BACKGROUNDS = {name: name.capitalize() for name in LOOKS}


@dataclass(frozen=True)
class Page:
    width: float = 254.0  # in millimetres
    height: float = 142.9
    dpi: float = 200
    text_size: float = 9  # in points
    background: str = "light"
    is_narrated: bool = True

    @property
    def look(self) -> Look:
        return LOOKS[self.background]

    @property
    def inches(self) -> tuple[float, float]:
        return self.width / MM_PER_INCH, self.height / MM_PER_INCH

    @property
    def pixels(self) -> tuple[int, int]:
        across, down = (max(1, round(side * self.dpi)) for side in self.inches)
        return across, down

    @property
    def units_per_inch(self) -> float:
        least = (units / side for units, side in zip(LEAST_UNITS, self.inches, strict=True))
        return max(POINTS_PER_INCH * TEXT / self.text_size, *least)

    @property
    def excess(self) -> str:
        """Why the page cannot be drawn in pixels, if it cannot."""
        across, down = self.pixels
        if across * down <= MOST_PIXELS:
            return ""
        return f"{across:,} × {down:,} pixels is too many. Lower the size or the resolution."

    def holding(self, area: float) -> "Page":
        """With smaller text, if that is what it takes to have so many square units."""
        across, down = self.inches
        largest = POINTS_PER_INCH * TEXT * (across * down / area) ** 0.5
        return replace(self, text_size=min(self.text_size, largest))

    def within(self, across: int, down: int) -> "Page":
        """The same layout, at the resolution that just fits so many pixels."""
        return replace(self, dpi=min(across / self.inches[0], down / self.inches[1]))


@dataclass(frozen=True)
class Preset:
    title: str
    page: Page


PRESETS = {
    "standard": Preset("Standard", Page()),
    "column": Preset("Paper, one column", Page(85, 90, 600, 7, is_narrated=False)),
    "wide": Preset("Paper, full width", Page(180, 90, 400, 7, is_narrated=False)),
    "slide": Preset("Slide, 16:9", Page(338.7, 190.5, 144, 14)),
    "web": Preset("Web page", Page(dpi=96)),
}
