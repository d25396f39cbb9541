"""Small copies of the figures' fonts. Matplotlib takes longer to cut a whole font down for a PDF than to draw it."""

import string
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from fontTools import subset
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from matplotlib.text import Text

TICK_CHARACTERS = string.printable + "\N{MINUS SIGN}"  # since ticks are labelled anew in each drawing


@contextmanager
def small_fonts(figures: Iterable[Figure]) -> Iterator[None]:
    """Within it, the figures' text is set in copies of its fonts that hold only the characters in use."""
    texts: dict[str, list[Text]] = defaultdict(list)
    for text in (text for figure in figures for text in figure.findobj(Text)):
        font = str(findfont(text.get_fontproperties()))
        # A user's style may name a collection of fonts, or several families to fall back on. Those stay whole.
        if font.endswith(".ttf") and len(text.get_fontfamily()) == 1:
            texts[font].append(text)
    with TemporaryDirectory() as folder, ExitStack() as restoring:
        for font, users in texts.items():
            characters = TICK_CHARACTERS + "".join(text.get_text() for text in users)
            _cut_down(font, characters, small := Path(folder, Path(font).name))
            for text in users:
                text.get_fontproperties().set_file(small)
                restoring.callback(text.get_fontproperties().set_file, None)
        yield


def _cut_down(font: str, characters: str, output: Path) -> None:
    options = subset.Options(glyph_names=True, name_IDs=["*"], notdef_outline=True)
    options.drop_tables += ["FFTM"]  # FontForge's time stamps, which the subsetter would warn about
    cutter = subset.Subsetter(options)
    cutter.populate(text=characters)
    with subset.load_font(font, options, dontLoadGlyphNames=False) as loaded:
        cutter.subset(loaded)
        subset.save_font(loaded, output, options)
