"""Headless Chromium, on a local file."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


def chromium(page, *options):
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []  # the sandbox does not start for root
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = ["chromium", "--headless", "--disable-gpu", f"--user-data-dir={profile}", *_QUIET, *sandbox]
        subprocess.run([*command, *options, page.as_uri()], check=True, capture_output=True, timeout=120)


def pictures(screenshots, scale=1):
    """Textual's SVG screenshots, all of one size, as images in the fonts of this computer."""
    width, height = (int(float(each)) for each in re.search(r'viewBox="0 0 (\S+) (\S+)"', screenshots[0]).groups())
    width, height = int(width * scale), int(height * scale)
    frames = (re.sub(r"@font-face {.*?}", "", svg, flags=re.DOTALL) for svg in screenshots)
    style = f"body {{ margin: 0 }} body > svg {{ display: block; width: {width}px; height: {height}px }}"
    with tempfile.TemporaryDirectory() as folder:
        page, image = Path(folder, "page.html"), Path(folder, "page.png")
        page.write_text(f'<meta charset="utf-8"><style>{style}</style>{"".join(frames)}', encoding="utf-8")
        size = f"--window-size={width + 40},{height * len(screenshots) + 200}"
        chromium(page, f"--screenshot={image}", size, "--disable-lcd-text")
        with Image.open(image) as whole:
            return [whole.crop((0, height * at, width, height * (at + 1))) for at in range(len(screenshots))]
