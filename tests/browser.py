"""Headless Chromium, on a local file."""

import os
import subprocess
import tempfile

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


def chromium(page, *options):
    sandbox = ["--no-sandbox"] * (os.geteuid() == 0)  # the sandbox does not start for root
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = ["chromium", "--headless", "--disable-gpu", f"--user-data-dir={profile}", *_QUIET, *sandbox]
        subprocess.run([*command, *options, page.as_uri()], check=True, capture_output=True, timeout=120)
