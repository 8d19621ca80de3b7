"""Light and dark colours, the typeface, and the style sheet made from them."""

from dataclasses import asdict, dataclass
from functools import cache, lru_cache
from string import Template
from typing import Any

from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette

from kmeans_gui.export.figures import page
from kmeans_gui.resources import ASSETS


@dataclass(frozen=True)
class Theme:
    window: str
    card: str
    line: str
    outline: str
    hover: str
    text: str
    muted: str
    faint: str
    accent: str
    accent_hover: str
    accent_wash: str
    on_accent: str
    warning: str
    region_opacity: int

    def style_sheet(self) -> str:
        template = Template((ASSETS / "style.qss").read_text("utf-8"))
        icons = (ASSETS / "icons").as_posix()
        return template.substitute(asdict(self), icons=icons, family=_family())

    def palette(self) -> QPalette:
        palette = QPalette(QColor(self.card), QColor(self.window))
        role = QPalette.ColorRole
        for roles, colour in (
            ((role.Base, role.AlternateBase, role.ToolTipBase), self.card),
            ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), self.text),
            ((role.Highlight, role.Link), self.accent),
            ((role.HighlightedText,), self.on_accent),
            ((role.PlaceholderText,), self.muted),
        ):
            for each in roles:
                palette.setColor(each, QColor(colour))
        return palette


def _as_in_figures(look: page.Look) -> dict[str, Any]:
    shared = {name: getattr(look, name) for name in ("line", "outline", "text", "muted", "accent")}
    return shared | {"card": look.paper, "region_opacity": round(255 * look.region_opacity)}


LIGHT = Theme(
    window="#F5F6F8",
    **_as_in_figures(page.LIGHT),
    hover="#EEF1F5",
    faint="#A3ACBA",
    accent_hover="#1950B8",
    accent_wash="#E8F0FE",
    on_accent="#FFFFFF",
    warning="#B42318",
)
DARK = Theme(
    window="#121519",
    **_as_in_figures(page.DARK),
    hover="#272D37",
    faint="#5D6776",
    accent_hover="#7AA7F7",
    accent_wash="#1F2D47",
    on_accent="#0B1220",
    warning="#FF9086",
)


@cache
def font(pixels: float, bold: bool = False) -> QFont:
    result = QFont(_family())
    result.setPixelSize(max(1, round(pixels)))
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return result


@lru_cache(maxsize=256)
def faded(colour: str, opacity: int) -> QColor:
    result = QColor(colour)
    result.setAlpha(opacity)
    return result


def icon(name: str) -> QIcon:
    return QIcon(str(ASSETS / "icons" / f"{name}.svg"))


@cache
def _family() -> str:
    for path in (ASSETS / "fonts").glob("*.ttf"):
        QFontDatabase.addApplicationFont(str(path))
    return "Inter"
