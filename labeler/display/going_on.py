"""Why an audit has not stopped, where its figures would make one think that it had."""

from labeler.results.status import Progress


def why_it_goes_on(progress: Progress) -> str:
    """One short sentence, or none. A blind annotator reads it, so it says nothing of Δ, the model or the row."""
    if progress.stop_reason or progress.width is None:
        return ""
    is_narrow = progress.target is not None and progress.width <= progress.target
    has_enough_rows = not progress.forecast.labels
    if progress.ties and (is_narrow or has_enough_rows):
        return "Tied rows wait for another answer, or for the lead."
    if is_narrow:
        return "Narrow enough already; the last labels check that it holds."
    if progress.standard == "expert" and progress.forecast.answers > progress.forecast.labels:
        return "Part of what is left waits for the expert's checks."
    if has_enough_rows and progress.standard != "unchecked":
        return "Enough rows have answers; the rest is mostly checks."
    return ""
