"""The step that draws the paper's figures."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from kfoldbn.network.dag import Network
from kfoldbn.report.style import figure_style
from kfoldbn.study.figures import example, overview
from kfoldbn.study.figures.panels import save, variant_looks
from kfoldbn.study.files import read_csv, read_variants


def draw_figures(
    variants: Sequence[str],
    pools: Mapping[str, Sequence[str]],
    model: Mapping[str, str],
    shown: tuple[str, int],
    boxed: Mapping[str, str],
    scores: Sequence[Path],
    data_sets: Path,
    errors: Path,
    **outputs: Sequence[Path],
) -> None:
    """`shown` is the example's variant and n. `boxed` gives the k of each of Figures 3 to 6."""
    repeats, looks = read_variants(variants, scores), variant_looks(read_csv(data_sets))
    one = repeats[(repeats["variant"] == shown[0]) & (repeats["n"] == shown[1])]
    network = Network.from_model_string(model["network"])
    # With fewer than four k, an earlier run's box plots would pass for this one's.
    for path in outputs["fig1_network"][0].parent.glob("fig[3-6]_error_by_n.p[nd][gf]"):
        if path.stem not in boxed:
            path.unlink()
    with figure_style():
        save(overview.network_figure(network, model["target"]), outputs["fig1_network"])
        save(example.hypotheses(one), outputs["fig2_hypotheses"])
        for name, label in boxed.items():
            save(overview.error_by_size(repeats, label, looks), outputs[name])
        save(example.error_by_k(one), outputs["fig7_error_by_k"])
        save(example.log_loss_by_k(one), outputs["fig8_log_loss_by_k"])
        save(example.running_se(one), outputs["fig9_running_se"])
        save(overview.error_curves(read_csv(errors), pools, looks), outputs["error_curves"])
