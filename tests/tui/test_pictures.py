import os
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from labeler.errors import InputError
from labeler.pool.pictures import NoPicture
from labeler.tui import pictures
from labeler.tui.label_app import LabelApp
from labeler.tui.pictures import read_picture
from tests.terminal import Terminal


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "files" / "secret").mkdir(parents=True)
    for name in ("files/secret/red one.png", "outside.png"):
        Image.new("RGB", (40, 30), "red").save(tmp_path / name)
    return tmp_path / "files"


@pytest.fixture
def pool(pool):
    return pool.assign(file="secret/red one.png")


def test_the_folder_is_made_absolute_and_its_column_is_found(make_audit, pool, folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    plan = make_audit(pictures="files").plan
    assert (plan.pictures, plan.show) == (str(folder), ("file",))
    for source, options, words in (
        (pool, {"pictures": "nowhere"}, "not a folder"),
        (pool, {"pictures": "files", "show": "text"}, "needs a shown column"),
        (pool, {"pictures": "files/secret"}, "are not in"),
        (pool.assign(mask=pool["file"]), {"pictures": "files"}, "Several columns"),
    ):
        with pytest.raises(InputError, match=words):
            make_audit(source, **options)


def test_only_sound_pictures_in_the_folder_are_read(folder, monkeypatch):
    (folder / "link.png").symlink_to(folder.parent / "outside.png")
    (folder / "up").symlink_to(folder.parent)
    (folder / "loop.png").symlink_to(folder / "loop.png")
    (folder / "cut.png").write_bytes((folder.parent / "outside.png").read_bytes()[:50])
    os.mkfifo(folder / "pipe.png")
    refused = {
        "outside": [
            "../outside.png",
            "..\\outside.png",
            str(folder.parent / "outside.png"),
            "link.png",
            "up/outside.png",
        ],
        "URL": [(folder.parent / "outside.png").as_uri()],
        "missing|reached": ["none.png", "pipe.png", "loop.png", "a\0.png", "a" * 5000 + ".png"],
        "broken": ["cut.png"],
    }
    for words, cells in refused.items():
        for cell in cells:
            with pytest.raises(NoPicture, match=words):
                read_picture(str(folder), cell)
    for cell in ("secret\\red one.png", str(folder / "secret/red one.png")):
        assert read_picture(str(folder), cell).getpixel((0, 0)) == (255, 0, 0)
    monkeypatch.setattr(pictures, "MOST_PIXELS", 1000)
    with pytest.raises(NoPicture, match="over 1,000 pixels"):
        read_picture(str(folder), "secret/red one.png")


def test_turned_clear_and_deep_pictures_look_as_they_should(folder):
    turned = Image.Exif()
    turned[0x0112] = 6
    Image.new("RGB", (40, 20)).save(folder / "turned.jpg", exif=turned)
    Image.new("RGBA", (4, 4)).save(folder / "clear.png")
    Image.fromarray(np.full((4, 4), 128 * 256, np.uint16)).save(folder / "deep.png")
    assert read_picture(str(folder), "turned.jpg").size == (20, 40)
    assert [read_picture(str(folder), name).getpixel((0, 0))[0] for name in ("clear.png", "deep.png")] == [255, 128]


def test_a_picture_shows_without_its_name_and_a_lost_one_is_put_off(make_audit, folder):
    audit = make_audit(pictures=str(folder), show=["file", "text"])
    with Terminal("label", audit.path, "--as", "ana", size=(130, 30)) as terminal:
        row = terminal.row()
        terminal.wait_for("▀{30}(.|\n)*This is the text")
        for key, words in (("p", "Zoom in"), ("+", "▀{70}"), ("y", "does nothing"), ("p", "─ row")):
            terminal.answer(key)
            terminal.wait_for(words)
        Path(folder, "secret/red one.png").unlink()
        terminal.answer("y")
        row = terminal.row(other_than=row)
        terminal.wait_for("file is missing")
        assert "▀" not in terminal.text
        terminal.answer("n")
        terminal.wait_for("takes no answer")
        terminal.answer("s")
        terminal.row(other_than=row)
        assert terminal.quit() == 0
    assert audit.log()["what"].tolist() == ["yes", "put off"]
    assert b"secret" not in terminal.output
    assert b"Traceback" not in terminal.output


def test_without_the_extra_it_says_what_to_install(make_audit, folder, monkeypatch):
    monkeypatch.delitem(sys.modules, "labeler.tui.pictures")
    monkeypatch.setitem(sys.modules, "textual_image.widget", None)
    with pytest.raises(InputError, match=r"fairlabel\[pictures\]"):
        LabelApp(make_audit(pictures=str(folder)), "ana")
