"""The page under real clicks and keys, sent through Chromium's DevTools pipe."""

import json
import os
import shutil
import subprocess
from dataclasses import replace

import pytest

from adapters.pictures.replay import replay
from adapters.pictures.writing import write_replay

CHROMIUM = shutil.which("chromium")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --remote-debugging-pipe --window-size=1280,900"
)

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on PATH")


class Tab:
    def __init__(self, process):
        self._process, self._unread, self._sent, self._address = process, b"", 0, {}
        self.errors = []
        target = self.send("Target.createTarget", url="about:blank")
        self._address = self.send("Target.attachToTarget", **target, flatten=True)
        self.send("Page.enable")
        self.send("Runtime.enable")

    def send(self, method, **params):
        self._sent += 1
        command = {"id": self._sent, "method": method, "params": params, **self._address}
        self._process.stdin.write(json.dumps(command).encode() + b"\0")
        self._process.stdin.flush()
        return self._wait_for("id", self._sent)["result"]

    def _wait_for(self, key, value):
        while True:
            while b"\0" not in self._unread:
                more = self._process.stdout.read1()
                assert more, "Chromium ended, or ran out of time"
                self._unread += more
            text, self._unread = self._unread.split(b"\0", 1)
            message = json.loads(text)
            if message.get("method") == "Runtime.exceptionThrown":
                self.errors.append(message)
            if message.get(key) == value:
                return message

    def evaluate(self, script):
        reply = self.send("Runtime.evaluate", expression=script, returnByValue=True)
        return reply["result"].get("value")

    def open(self, path):
        self.send("Page.navigate", url=path.as_uri())
        ready = f"location.href == '{path.as_uri()}' && !!document.querySelector('output').value"
        while not self.evaluate(ready):
            assert not self.errors

    def text(self, selector="svg"):
        return self.evaluate(f"document.querySelector('{selector}').textContent")

    def press(self, key):
        for kind in ("keyDown", "keyUp"):
            self.send("Input.dispatchKeyEvent", type=kind, key=key)

    def click(self, selector):
        box = self.evaluate(
            f"document.querySelector('{selector}').getBoundingClientRect().toJSON()"
        )
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    flags = [*FLAGS.split(), f"--user-data-dir={tmp_path_factory.mktemp('profile')}"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    # Chromium reads commands from descriptor 3 and replies on 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >&2', "sh", "timeout", "120", CHROMIUM, *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            tab = Tab(process)
            yield tab
            assert not tab.errors
        finally:
            process.terminate()


def test_keys_and_buttons_step_through_a_stepwise_model(tab, tmp_path):
    played = replay("lct", n=6, ops=5)
    write_replay(played, tmp_path / "lct.html")
    tab.open(tmp_path / "lct.html")
    first, second = played.calls[:2]
    for step, frame in enumerate(first.frames, 1):
        assert f"{first}operation 1 of 5, step {step} of" in tab.text()
        assert f"phase {frame.reading.view.phase}" in tab.text()
        tab.press("ArrowRight")
    assert f"{second}operation 2 of 5, step 1 of" in tab.text()
    tab.click("#previous")
    assert "answers False: right" in tab.text()
    tab.click("#next-operation")
    assert f"operation 2 of 5, step {len(second.frames)} of" in tab.text()
    tab.press("ArrowUp")
    assert "operation 1 of 5" in tab.text()

    count = len(played.moments)
    tab.press("End")
    tab.click("#next")
    assert tab.text("output") == f"frame {count} of {count}"
    tab.press("Home")
    tab.press("ArrowLeft")
    tab.press("w")
    assert tab.text("output") == f"frame 1 of {count}"
    tab.click("#slider")
    assert abs(int(tab.text("output").split()[1]) - count / 2) <= 2
    assert tab.text("#first-wrong") == "No wrong answer"


def test_the_first_wrong_answer_is_one_click_away(tab, tmp_path):
    name = '</script><b id="x">$start'
    played = replace(replay("lct-paper", n=30), model=name)
    write_replay(played, tmp_path / "paper.html")
    tab.open(tmp_path / "paper.html")
    assert name in tab.text()
    assert tab.evaluate("document.querySelectorAll('b').length") == 0
    assert "the first wrong answer" not in tab.text()
    tab.click("#first-wrong")
    assert f"operation {played.first_wrong + 1} of 45" in tab.text()
    assert "the first wrong answer" in tab.text()
    assert tab.text(".wrong") == tab.text("[aria-current=true]") == str(played.first_wrong + 1)
    tab.click("#operations :last-child")
    assert "operation 45 of 45" in tab.text()
    tab.press("w")
    assert "the first wrong answer" in tab.text()
