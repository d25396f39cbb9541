import io

import matplotlib
import numpy as np

from phonascope.report.pdf_fonts import small_fonts
from phonascope.report.plot import Plot, house_style


def pixels(figure):
    figure.savefig(file := io.BytesIO(), format="rgba")
    return np.frombuffer(file.getvalue(), np.uint8)


def test_small_fonts_draw_what_the_whole_ones_do_and_leave_the_figure_as_it_was():
    with house_style():
        plot = Plot("AVAST: Ödem, парез, officiële", x="Δ in dB", y="שלום", rows=["Zysté", "声"])
        plot.line([-1e-7, 2e-7], [0, 1], "Reinke\N{RIGHT SINGLE QUOTATION MARK}s")
        panel = plot.panel("any", synthetic=True)
        before, pdf = pixels(panel.figure), panel.pdf
        with small_fonts([panel.figure]):
            np.testing.assert_array_equal(pixels(panel.figure), before)
            assert panel.pdf != pdf and b"DejaVuSans-Bold" in panel.pdf
        assert panel.pdf == pdf


def test_a_users_second_font_still_draws_what_the_first_lacks():
    with matplotlib.rc_context({"font.family": ["DejaVu Sans", "STIXGeneral"]}), house_style():
        panel = Plot("", x="aの").panel("any", synthetic=False)
        with small_fonts([panel.figure]):
            assert b"STIXGeneral" in panel.pdf
