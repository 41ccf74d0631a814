"""Why an audit has not stopped, where its figures would make one think that it had."""

from labeler.results.status import Progress


def why_it_goes_on(progress: Progress) -> str:
    """One short sentence, or none. A blind annotator reads it, so it says nothing of Δ, the model or the row."""
    if progress.stop_reason or progress.width is None:
        return ""
    if progress.target and progress.width <= progress.target:
        return "Narrow enough already; the last labels check that it holds."
    return ""
