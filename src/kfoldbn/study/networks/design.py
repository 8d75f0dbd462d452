"""The names under which the networks' experiments are kept, beside those of each k."""

FIXED = "fixed"  # the true structure. The others are searches
STRUCTURE_FIRST = "structure_first"  # learned on all cases, and then held fixed in the folds
PLAIN, STRATIFIED, HOLD_OUT = "plain", "stratified", "hold_out"
HOLD_OUT_SHARE = 0.2
ENSEMBLE_GAIN = "ensemble_gain"
TRAIT = "trait"  # of the network itself
PLACES = ("root", "middle", "leaf")  # of the target, which is kept as its number here
