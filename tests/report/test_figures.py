import numpy as np
import pandas as pd
import pytest
from lake import LAKE, lake
from matplotlib import font_manager
from matplotlib.image import imread
from pages import svg_labels

from kfoldbn import DataWarning, cross_validate, write_figures
from kfoldbn.network.dag import Network
from kfoldbn.report.figures.curves import thinned
from kfoldbn.report.figures.networks import among
from kfoldbn.report.figures.of_result import Figures
from kfoldbn.report.style import wrapped
from kfoldbn.report.view import View


def pair(name):
    data = pd.DataFrame({name: list("xy") * 9, "t": list("uv") * 9})
    return cross_validate(data, {"t": [name]}, k=3, repeats=1)


def test_each_figure_of_the_page_is_written_in_three_formats(report, tmp_path):
    result = cross_validate(lake(), LAKE, "bloom", repeats=2, positive="low")
    write_figures(folder := tmp_path / "figures", result)
    names = {"network", "roc", "precision-recall", "calibration"}
    assert {name for name in report(result).files if ".svg" in name} == {f"{n}.svg" for n in names}
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    assert files.keys() == {f"{name}.{kind}" for name in names for kind in ("png", "pdf", "svg")}
    assert imread(folder / "roc.png").shape[1] == 1050  # a column, at 300 dots to the inch
    assert files["roc.pdf"].startswith(b"%PDF") and b"/Type3" not in files["roc.pdf"]
    assert "Sensitivity" in svg_labels(files["roc.svg"])
    write_figures(folder, result)
    assert files == {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_curves_that_are_drawn_have_the_results_areas():
    result = cross_validate(lake(), LAKE, "bloom", repeats=2, metrics=["default", "pr_auc"])
    plots = Figures(View(result)).plots
    curves = [line for line in plots["roc"].draw().axes[0].lines[1:] if len(line.get_xdata()) > 1]
    areas = [np.trapezoid(line.get_ydata(), line.get_xdata()) for line in curves]
    assert areas == pytest.approx(result.by_state["auc"].tolist(), abs=0.005)
    steps = plots["precision-recall"].draw().axes[0].lines[:-1:2]
    areas = [np.diff(line.get_xdata()) @ line.get_ydata()[1:] for line in steps]
    assert areas == pytest.approx(result.by_state["pr_auc"].tolist(), abs=0.002)


def test_exact_shares_are_drawn_on_the_diagonal():
    cells = {"a": 20, "b": 50, "c": 80}
    rows = [(x, "yes" if i < n else "no") for x, n in cells.items() for i in range(100)]
    result = cross_validate(pd.DataFrame(rows, columns=["x", "t"]), "x -> t", "t", k="n")
    dots = Figures(View(result)).plots["calibration"].draw().axes[0].lines[-1]
    assert dots.get_ydata() == pytest.approx([0.2, 0.5, 0.8])
    assert dots.get_xdata() == pytest.approx([0.2, 0.5, 0.8], abs=0.02)


def test_long_names_are_drawn_whole(report):
    stem = "mean_annual_concentration_of_total_phosphorus_in_the_upper_water_column_"
    data = pd.DataFrame({f"{stem}{year}": list("xy") * 9 for year in (2019, 2020)})
    page = report(cross_validate(data, [tuple(data)], k=3, repeats=1))
    assert "".join(page.labels("network")) == "".join(data)


@pytest.mark.parametrize("text", ["a_b c-d" * 9, "x" * 45, "-_ " * 20, "short"])
def test_wrapping_loses_nothing_but_spaces(text):
    lines = wrapped(text, 20).split("\n")
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(map(len, lines)) <= 21


def test_a_wide_naive_bayes_is_drawn_in_part_and_listed_in_full(report):
    data = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (50, 200))).add_prefix("x")
    page = report(cross_validate(data, Network.naive_bayes("x0", data), "x0", repeats=1))
    assert page.labels("network")[19:21] == ["x19", "… and 180 more"]
    assert len(page.tables["nodes"]) == 1 + 200


def test_a_large_network_gets_a_figure_of_the_targets_blanket(report):
    data = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (50, 30))).add_prefix("x")
    chain = [(f"x{i}", f"x{i + 1}") for i in range(29)]
    page = report(cross_validate(data, chain, "x5", repeats=1))
    assert page.labels("markov-blanket") == ["x4", "x5", "x6"]
    network = Network.from_model_string("[a][b|a][t|b][c][d|t:c][e|d]")
    assert among(network, network.markov_blanket("t")).model_string == "[b][t|b][c][d|t:c]"


def test_another_font_draws_what_ours_lacks(tmp_path):
    write_figures(tmp_path, pair("\N{MATHEMATICAL SCRIPT CAPITAL A}"))  # matplotlib's STIX has it
    assert b"LastResort" not in (tmp_path / "network.pdf").read_bytes()


def test_characters_that_no_font_has_are_named(tmp_path, monkeypatch):
    fonts = [font for font in font_manager.fontManager.ttflist if font.name == "DejaVu Sans"]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", fonts)
    with pytest.warns(DataWarning, match="No installed font has '湖'"):
        write_figures(tmp_path, pair("湖"))
    assert "湖" in svg_labels((tmp_path / "network.svg").read_bytes())


def test_thinning_keeps_the_shape_of_a_curve():
    x = np.linspace(0, 1, 1_000_000)
    kept = thinned(np.column_stack([x, x**0.2]))
    assert len(kept) < 1100
    assert np.trapezoid(kept[:, 1], kept[:, 0]) == pytest.approx(1 / 1.2, abs=1e-4)
    corners = np.array([[0, 0], [0, 1], [1, 1]])
    np.testing.assert_array_equal(thinned(corners), corners)
    falling = np.column_stack([x, 1 - x**2])  # whose x + y turns back
    assert np.abs(np.diff(thinned(falling), axis=0)).sum(1).max() < 0.005
