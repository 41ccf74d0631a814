"""How far the audit is from its stop, in one line that says nothing of Δ."""

from labeler.status import Progress
from labeler.units import counted, duration, points, target_points

_BAR = 12


def progress_line(progress: Progress) -> str:
    forecast = progress.forecast
    filled = _BAR if progress.stop_reason else int(_BAR * progress.labels / max(progress.labels + forecast.labels, 1))
    parts = [f"{'█' * filled}{'░' * (_BAR - filled)} {counted(progress.labels, 'label')}"]
    if progress.width is not None:
        target = f", target {target_points(progress.target)}" if progress.target else " points"
        parts.append(f"width {points(progress.width)}{target}")
    time = f", {duration(forecast.seconds)}" if forecast.seconds else ""
    return " · ".join([*parts, "stopped" if progress.stop_reason else f"~{forecast.labels:,} to go{time}"])
