"""Each passage of the docs that quotes the study, written out from the reference tables."""

from functools import cache
from pathlib import Path

import pandas as pd

TABLES = Path(__file__).parents[1] / "results/reference/tables"
METRICS = {
    "error": "error",
    "brier": "Brier score",
    "target_log_loss": "target's log-loss",
    "auc": "AUC",
    "log_loss": "whole case's log-loss",
}
STRUCTURES = {"fixed": "True", "hc": "Hill-climbing", "tan": "TAN"}
POOLS = {"dep_*": "Strong", "indep_*": "Weak"}
KS = ["2", "5", "10", "20", "n"]


@cache
def _read(name):
    return pd.read_csv(TABLES / f"{name}.csv", dtype={"k": str, "split": str, "level": str})


def rows(name, **where):
    """Those whose columns have these values, or one of these lists of them."""
    table = _read(name)
    for column, values in where.items():
        table = table[table[column].isin(values if isinstance(values, list) else [values])]
    assert len(table), (name, where)
    return table


def one(name, **where):
    (row,) = rows(name, **where).to_dict("records")
    return row


def number(value, digits=3):
    return f"{value:z.{digits}f}".replace("-", "\N{MINUS SIGN}")


def with_se(row, column, digits=3):
    return f"{number(row[column], digits)} ({number(row[f'{column}_se'], digits)})"


def span(values, digits=2):
    low, high = number(min(values), digits), number(max(values), digits)
    return low if low == high else f"{low} to {high}"


def percent(shares):
    return span([100 * share for share in shares], 0) + "%"


def above(ratios, digits=0):
    return f"{max(ratios) - 1:.{digits}%}"


def table(lines):
    return "\n".join(f"| {' | '.join(cells)} |".replace("  ", " ") for cells in lines)


def _scope():
    networks, truths = rows("networks"), rows("network_truths", metric="error")
    variants = rows("true_losses", variant=[*POOLS], protocol="fixed_cuts", metric="error")
    sets = truths.groupby("structure")["data_sets"].sum()
    return {
        "networks": f"{len(networks)} random networks",
        "scope": f"{span(networks['nodes'], 0)} nodes, whose targets' rarest state has "
        f"{percent(networks['rarest'])} of the cases",
        "data_sets": f"{sets['fixed']:,} data sets of 50, 200 or 1,000 cases. On {sets['hc']:,} "
        "of them",
        "variant_sets": f"{variants['replicates'].sum():,} data sets of 50, 500 or 5,000 cases",
        "exact": f"exact for {networks['exact'].sum():.0f} of the networks. Over all of them its "
        f"noise is at most {rows('network_truths')['noise_over_rmse'].max():.1%} of the RMSE",
    }


def _which_k():
    by_k, cut = rows("network_k"), rows("variant_k", variant=[*POOLS])
    hopeless = (cut["variant"] == "indep_*") & (cut["n"] == 50)

    def ratios(own, k):
        return own.loc[own["k"] == k, "ratio"]

    def line(name, own):
        return [name, *(span(ratios(own, k)) for k in KS)]

    def contrast(level, split):
        where = {"structure": "fixed", "metric": "error", "n": 50}
        return with_se(one("network_contrasts", split=split, level=level, **where), "ratio", 2)

    fixed = rows("network_k", structure="fixed", k="10")
    learned = rows("network_k", structure=["hc", "tan"], k="10")
    proper = fixed[fixed["metric"].isin(["brier", "target_log_loss"])]
    small = one("network_k", structure="fixed", k="10", metric="error", n=50)
    errors = by_k["metric"] == "error"
    return {
        "headline": f"10 folds came within {above(ratios(by_k, '10'), 1)} of the best k's RMSE",
        "rivals": f"two folds were up to {above(ratios(by_k, '2'))} further from the truth, and "
        f"leave-one-out up to {above(ratios(by_k, 'n'))}",
        "k_table": table(
            [
                line(f"{title}: {words}", own[own["metric"].isin(metrics)])
                for title, own in (
                    ("True structure", by_k[by_k["structure"] == "fixed"]),
                    ("Learned structure", by_k[by_k["structure"] != "fixed"]),
                )
                for words, metrics in (
                    ("error", ["error"]),
                    ("Brier score, log-loss", ["brier", "target_log_loss"]),
                )
            ]
            + [line("Either: AUC", by_k[by_k["metric"] == "auc"])]
        ),
        "k_se": f"at most {by_k.loc[by_k['k'].isin(['5', '10']), 'ratio_se'].max():.2f} at 5 and "
        f"10 folds, and {by_k['ratio_se'].max():.2f} elsewhere",
        "rmse": "{:.3f}, {:.3f} and {:.3f}".format(*fixed.loc[fixed["metric"] == "error", "rmse"]),
        "loo_error": f"by {percent(ratios(by_k[errors], 'n') - 1)}",
        "spread": f"{span([small['low'], small['high']])} times that of 5 folds",
        "beaten_error": f"on {percent(fixed.loc[fixed['metric'] == 'error', 'share_beaten'])} of "
        "the networks",
        "beaten_scores": f"on at most {proper['share_beaten'].max():.0%}",
        "beaten_auc": f"on up to {fixed.loc[fixed['metric'] == 'auc', 'share_beaten'].max():.0%}",
        "beaten_learned": f"the share is {percent(learned['share_beaten'])}",
        "dependence": f"{contrast('weak', '2')} times the RMSE of ten where dependence is weak, "
        f"and {contrast('strong', '2')} times where it is strong",
        "cut_table": table(
            [
                line("Strong, or n of 500 or more", cut[~hopeless]),
                line("Weak, and n = 50", cut[hopeless]),
            ]
        ),
        "whole_case": "{} against {} at k = 10".format(
            *(
                number(
                    one(
                        "cv_accuracy",
                        variant="indep_*",
                        n=5000,
                        protocol="fixed_cuts",
                        metric="log_loss",
                        repeats=10,
                        k_label=k,
                    )["rmse"]
                )
                for k in ("n", "10")
            )
        ),
    }


def _repeats():
    networks, cut = rows("network_repeats"), rows("variant_repeats", variant=[*POOLS])
    groups = {
        "True structure": networks[networks["structure"] == "fixed"],
        "Learned structure": networks[networks["structure"] != "fixed"],
        "Learned cut points, n of 500 or more": cut[cut["n"] > 50],
        "Learned cut points, n = 50": cut[cut["n"] == 50],
    }
    rules = pd.concat([rows("network_rules"), rows("choose_k_rule", variant=[*POOLS])])
    falling = rules[rules["rule"] == "on while the error falls by 1 SE"]
    least = rules[rules["rule"] == "the least error"]
    return {
        "repeats": f"10 repeats within "
        f"{above(networks.loc[networks['repeats'] == 10, 'ratio'], 1)} of endless ones",
        "repeats_table": table(
            [name, *(above(own["ratio"]) for _, own in each.groupby("repeats"))]
            for name, each in groups.items()
        ),
        "rule": f"stays at 10 on {percent(falling['share_at_10'])} of the data sets, and has "
        f"{span(falling['ratio'])} times the RMSE",
        "least": f"{span(least['ratio'])} times the RMSE, and understates the error by up to "
        f"{number(-least['bias'].min())}",
    }


def _splits():
    def contrasts(split, level="all", **where):
        return rows("network_contrasts", split=split, level=level, **where)

    def first(structure, n, metric):
        (row,) = contrasts("structure_first", structure=structure, n=n, metric=metric).to_dict(
            "records"
        )
        return with_se(row, "bias")

    rare = contrasts("hold_out", "under 7%", repeats=1, metric="auc", n=50)
    even = one("network_contrasts", split="stratified", level="over 20%", metric="error", n=50)
    in_folds = rows("network_k", structure=["hc", "tan"], k="10", metric="error")
    return {
        "first_table": table(
            [STRUCTURES[name], f"{n:,}", *(first(name, n, metric) for metric in [*METRICS][:4])]
            for name in ("hc", "tan")
            for n in (50, 200, 1000)
        ),
        "first": f"by up to {number(-contrasts('structure_first', metric='error')['bias'].min())}",
        "in_folds": f"at most {number(in_folds['bias'].abs().max())} in the error",
        "stratified_rare": f"{span(contrasts('stratified', 'under 7%')['ratio'])} times the RMSE",
        "stratified": f"{span(contrasts('stratified', 'over 20%', metric='error')['ratio'])} times",
        "stratified_bias": f"understates the error by {number(-even['bias'])} "
        f"({number(even['bias_se'])})",
        "hold_out": f"{span(contrasts('hold_out', repeats=1)['ratio'], 1)} times the RMSE",
        "hold_outs": f"{span(contrasts('hold_out', repeats=10)['ratio'])} times",
        "no_auc": f"{rare['undefined'].item():.0%} of hold-outs",
    }


def _intervals():
    every, contests = rows("interval_coverage"), rows("comparisons")
    equal, missed = contests["setting"].str.startswith("Equally"), every.dropna(subset="misses")
    gaps = [
        one("comparisons", setting=f"Four SEs apart in {METRICS[metric]}, 200 cases", metric=metric)
        for metric in ("brier", "error")
    ]
    return {
        "settings": f"{every['setting'].nunique()} settings of {every['data_sets'].max()} data "
        "sets",
        "coverage": f"{span(100 * every['coverage'], 1)}% of the time",
        "width": f"{span(every['width'])} times the ideal",
        "misses": f"{len(missed)} of the {len(every)} pairs",
        "miss_table": table(
            [
                row["setting"],
                METRICS[row["metric"]][0].upper() + METRICS[row["metric"]][1:],
                f"{row['coverage']:.1%} ({100 * row['coverage_se']:.1f})",
                with_se(row, "width", 2),
            ]
            for row in missed.to_dict("records")
        ),
        "equal": f"{span(100 * contests.loc[equal, 'told_apart'], 1)}% of the time",
        "gap": "{:.1%} of the time in Brier score, and {:.1%} in error".format(
            *(row["told_apart"] for row in gaps)
        ),
    }


def _procedures():
    cells = [{"variant": pool, "n": n, "k": "10"} for pool in POOLS for n in (50, 500, 5000)]
    leaks, unseen = ([one(name, **cell) for cell in cells] for name in ("leak", "unseen"))

    def gains(structure):
        return rows("network_ensembles", structure=structure, metric="brier")["gain"]

    def scores(cell, metric):
        row = one("ensembles", metric=metric, **cell)
        return [number(row[name]) for name in ("single", "ensemble", "naive_bayes")]

    errors = [one("ensembles", metric="error", **cell) for cell in cells]
    worst = errors[0]
    return {
        "leak_table": table(
            [
                POOLS[cell["variant"]],
                f"{cell['n']:,}",
                with_se(leak, "cut_in_folds_bias"),
                with_se(leak, "cut_first_bias"),
                with_se(own, "optimism"),
            ]
            for cell, leak, own in zip(cells, leaks, unseen, strict=True)
        ),
        "leak": f"by up to {number(-min(each['cut_first_bias'] for each in leaks))}",
        "dropping": f"up to {number(max(each['optimism'] for each in unseen))} more",
        "dropped": f"{unseen[0]['true_error'] + unseen[0]['bias']:.2f} for a true "
        f"{unseen[0]['true_error']:.2f}",
        "target_cut": f"from {number(leaks[-1]['cut_first_rmse'])} to "
        f"{number(leaks[-1]['cut_in_folds_rmse'])}",
        "gain_fixed": f"by at most {number(gains('fixed').abs().max(), 4)}",
        "gain_searched": f"by up to {number(gains('hc').max())} under hill-climbing and "
        f"{number(gains('tan').max())} under TAN",
        "ensemble_table": table(
            [
                POOLS[cell["variant"]],
                f"{cell['n']:,}",
                *scores(cell, "error"),
                *scores(cell, "brier"),
            ]
            for cell in cells
        ),
        "naive": f"{sum(row['naive_bayes'] < row['ensemble'] for row in errors)} of the 6 rows",
        "member": f"the estimate is {number(worst['cv'])}, the mean member's error "
        f"{number(worst['mean_member'])}, and the ensemble's {number(worst['ensemble'])}",
    }


def _trees():
    def cells(name, digits):
        if name is None:
            return "", ""
        row = one("boosted_trees", measure=name)
        return with_se(row, "mean", digits), "" if pd.isna(row["source"]) else number(
            row["source"], digits
        )

    def line(title, mse, r2=None):
        (ours, theirs), (our_r2, their_r2) = cells(mse, 1), cells(r2, 3)
        return [title, ours, our_r2, theirs, their_r2]

    return {
        "trees": table(
            [
                line("Cross-validation", "cv_mse", "cv_r2"),
                line("Constant prediction, on the folds", "cv_constant_mse"),
                line("Mean member, on new data", "mean_member_mse", "mean_member_r2"),
                line("Ensemble", "ensemble_mse", "ensemble_r2"),
                line("One model on all cases", "single_mse"),
            ]
        ),
        "trees_gain": cells("diversity", 1)[0],
        "trees_single": cells("single_less_ensemble_mse", 1)[0].removeprefix("\N{MINUS SIGN}"),
    }


def _paper():
    def claim(text):
        return (
            rows("paper_claims").query("claim.str.contains(@text, regex=False)")["value"].tolist()
        )

    shares = rows("effects").drop_duplicates("term").set_index("term")["share"]
    agreement, bands = rows("paper_agreement")["value"].tolist(), rows("paper_bands")
    ten = rows("classification_error", k="10")
    weak = ten["variant"].str.startswith("indep")
    worse, small = ten["mean"] > ten["baseline_error"], ten["n"] == 50
    picks = rows("paper_optimal_k", tolerance=0.001)
    exact = rows("expected_optimal_k", tolerance=0.001)
    losses = rows("log_loss").pivot_table(["finite_mean", "bdeu_mean"], ["variant", "n"], "k")
    changes = rows("discretizers").groupby(["method", "states"])["largest_change"]
    folds = rows("fold_variance", n=5000).groupby("k")[["fold_sd", "binomial_sd"]].mean()
    states = rows("state_errors", n=5000, k="10").groupby("state")
    alarms, misses = (states[name].mean().tolist() for name in ("type_i_error", "type_ii_error"))
    falls, repeats = claim("levels out at k")[::2], claim("30 repeats")
    return {
        "effects": f"D accounts for {shares['D']:.0%}, n for {shares['n']:.0%} and k for "
        f"{shares['k']:.0%}",
        "baseline": f"On {(weak & worse).sum()} of the {weak.sum()} data sets with weak dependence",
        "agreement": f"by {number(agreement[0])} on average, and by {number(agreement[1])} with "
        "their sign",
        "bands": f"{bands['inside'].sum()} lie in the central 95% of our data sets, but that band "
        f"is {bands['width'].mean():.2f} wide",
        "falls": f"By {claim('falls with n')[0]:.1f} SEs or more",
        "levels": "by up to {:.4f}, {:.4f} and {:.4f} at the three n".format(*falls),
        "suffices": f"by up to {claim('suffices')[0]:.4f}",
        "margins": "at most {1:.3f} (p = {0:.2f})".format(*claim("CoV")),
        "thirty": f"another {1 - repeats[0]:.0%} off it, but at most {1 - repeats[1]:.0%} off the "
        "RMSE",
        "shapes": "on {:.0f} of 18 mean curves; a + b/k fits {:.0f} of them better".format(
            18 * claim("asymptotic")[0], 18 - 18 * claim("asymptotic")[1]
        ),
        "folds": "from {:.3f} at k = 2 to {:.3f} at k = 20, against {:.3f} and {:.3f}".format(
            *folds.loc[["2", "20"]].to_numpy().T.ravel()
        ),
        "fold_choice": f"at only {18 * claim('marks a good k')[0]:.0f} of the 18",
        "within": f"from {span(changes.get_group(('hartemink', 4)))}",
        "methods": "{:.3f} on average, against {:.3f} for quantiles and {:.3f}".format(
            *(changes.mean()[method, 4] for method in ("hartemink", "quantile", "interval"))
        ),
        "states": "{:.3f}, {:.3f}, {:.3f} and {:.3f} with 2, 3, 4 and 5".format(
            *changes.mean()["hartemink"]
        ),
        "optimal": f"on {(picks['ours'] == picks['paper']).sum()} of 18 data sets, and a larger "
        f"one on {(picks['ours'] > picks['paper']).sum()}",
        "exact_k": f"picks our k on {(exact['k_op'] == exact['repeated_k_op']).sum()}",
        "guessed": "{:.0%} of cases under strong dependence and {:.0%} under weak".format(
            *ten[small].groupby(weak[small])["unseen_share"].mean()
        ),
        "finite": f"on {(losses['finite_mean', '2'] < losses['finite_mean', '20']).sum()} of 18 "
        "data sets",
        "bdeu": f"worse at k = 2 on "
        f"{(losses['bdeu_mean', '2'] > losses['bdeu_mean', '20']).sum()} of 18",
        "alarms": "({0:.2f} and {3:.2f} over the six data sets), the inner ones many "
        "({1:.2f} and {2:.2f})".format(*alarms),
        "missed": f"missed {percent(misses)} of the time",
    }


def _defaults():
    worst = rows("priors").groupby(["metric", "prior"], sort=False)["excess"].max()
    saved = rows("em_gains").pivot_table("saved", "left_out", ["missing", "n"], sort=False)
    columns = [(kind, n) for kind in ("MCAR", "MAR") for n in (100, 2000)]
    return {
        "priors": table(
            [title, *(f"{each:.1f}%" for each in worst[metric])]
            for metric, title in (
                ("log_loss", "The whole case's"),
                ("target_log_loss", "The target's"),
            )
        ),
        "em": table(
            [band.capitalize(), *(f"{each:.1f}%" for each in row)]
            for band, row in saved[columns].iterrows()
        ),
    }


def quotes():
    parts = _scope, _which_k, _repeats, _splits, _intervals, _procedures, _trees, _paper, _defaults
    return {name: text for part in parts for name, text in part().items()}
