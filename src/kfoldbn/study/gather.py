"""The step that joins the files of each sample size into one for each variant."""

from collections.abc import Sequence
from pathlib import Path

from kfoldbn.io.output import replacing


def gather(parts: Sequence[Path], **joined: Sequence[Path]) -> None:
    """VARIANT/scores.csv is made of VARIANT/scores_n50.csv and the like, as they stand."""
    for path in (path for paths in joined.values() for path in paths):
        own = (part for part in parts if part.parent.name == path.parent.name)
        texts = [part.read_bytes() for part in own if part.name.startswith(f"{path.stem}_n")]
        with replacing(path) as scratch:
            scratch.write_bytes(texts[0] + b"".join(text.partition(b"\n")[2] for text in texts[1:]))
