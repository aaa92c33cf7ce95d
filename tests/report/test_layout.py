"""No text of any figure is clipped or lies on other text, whatever the cohort's size, shape and names."""

import numpy as np
import pytest
from matplotlib.text import Text
from report.made_up import AWKWARD, as_drug, as_study, drug_tables, study_tables

from twostep.names import DATA_TYPES
from twostep.report.drug.charts import drug_charts
from twostep.report.overview.charts import overview_charts
from twostep.report.section import draw_header

pytestmark = pytest.mark.filterwarnings("error", "ignore:Glyph", "ignore::PendingDeprecationWarning")

MANY_TYPES = (*DATA_TYPES, "a_data_type_with_a_very_long_name", "proteomics")
CLASSES = [*AWKWARD, *(f"Chromatin histone methylation {number}" for number in range(15))]


def drawn_texts(figure, monkeypatch):
    texts, draw = [], Text.draw
    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", lambda text, renderer: (texts.append(text), draw(text, renderer)))
        figure.canvas.draw()
    return [text for text in dict.fromkeys(texts) if text.get_visible() and text.get_text()]


def assert_legible(chart, monkeypatch):
    draw_header(chart.figure, chart.title, simulated=True)
    texts = drawn_texts(chart.figure, monkeypatch)
    boxes = np.array([text.get_window_extent().extents for text in texts])
    outside = (boxes[:, :2] < 0).any(axis=1) | (boxes[:, 2:] > chart.figure.bbox.size).any(axis=1)
    assert not outside.any(), (chart.name, np.array(texts)[outside])
    # The boxes of slanted labels overlap although their letters do not.
    upright = np.array([text.get_rotation() % 90 == 0 for text in texts])
    before = (boxes[:, None, :2] < boxes[None, :, 2:] - 1).all(axis=2)
    clashes = np.argwhere(np.triu(before & before.T & upright & upright[:, None], 1))
    assert not len(clashes), (chart.name, [(texts[first], texts[second]) for first, second in clashes[:3]])
    assert "nan" not in {text.get_text() for text in texts}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"data_types": MANY_TYPES, "features": AWKWARD}, "performance ablations importance biomarkers terms"),
        ({"data_types": ("mutation", "cnv"), "features": ()}, "performance ablations importance"),
        ({"data_types": ("expression",)}, "performance importance terms"),
    ],
)
def test_a_drugs_figures(options, expected, monkeypatch):
    charts, omissions = drug_charts(as_drug(drug_tables(AWKWARD[4], **options)))
    assert [chart.name for chart in charts] == expected.split()
    assert len(charts) + len(omissions) == 5
    for chart in charts:
        assert_legible(chart, monkeypatch)


@pytest.mark.parametrize(
    ("names", "options", "figures"),
    [
        (["$x_$"], {"data_types": ("expression",)}, 6),
        ([*AWKWARD, *(f"Drug {number}" for number in range(44))], {"classes": CLASSES, "data_types": MANY_TYPES}, 10),
    ],
    ids=["one drug", "many drugs"],
)
def test_figures_across_drugs(names, options, figures, monkeypatch):
    charts, omissions = overview_charts(as_study(study_tables(names, **options)))
    assert (len(charts), len(omissions)) == (figures, 10 - figures)
    for chart in charts:
        assert_legible(chart, monkeypatch)
