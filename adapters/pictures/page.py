"""A replay as one HTML file that needs nothing else."""

import gzip
import json
from base64 import b64encode
from functools import lru_cache
from html import escape
from importlib.resources import files
from string import Template

from adapters.pictures.scene import Scene
from classical.drawing.shapes import document, markup


def page(scene: Scene, start: int) -> str:
    """The page opens on frame `start`, which it also shows where scripts are off."""
    replay = scene.replay
    moments = replay.moments
    layers: dict[str, int] = {}
    as_markup = lru_cache(maxsize=64)(markup)
    frames = [
        [layers.setdefault(as_markup(tuple(layer)), len(layers)) for layer in scene.layers(*moment)]
        for moment in moments
    ]
    drawings = list(layers)
    data = {"layers": drawings, "frames": frames, "operationOf": [call for call, _ in moments]}
    opening = "".join(drawings[layer] for layer in frames[start])
    buttons = (
        f'<button class="{"wrong" if call.wrong else "right"}" title="{call}">{number}</button>'
        for number, call in enumerate(replay.calls, 1)
    )
    template = Template((files("adapters.pictures") / "page.html").read_text(encoding="utf-8"))
    return template.substitute(
        title=escape(replay.describe_model()),
        picture=document(opening, scene.width, scene.height),
        operations="".join(buttons),
        start=start + 1,
        count=len(frames),
        data=b64encode(gzip.compress(json.dumps(data).encode(), 6, mtime=0)).decode(),
    )
