"""A video site whose markup can be redesigned between crawls."""

from __future__ import annotations

import random
import re
from dataclasses import dataclass
from datetime import date, timedelta
from html import escape
from pathlib import Path

from deepweb_spiders.demo.server import Request, Response
from deepweb_spiders.demo.video_pages import Video, first_design, second_design

TEMPLATE = Path(__file__).with_name("video.yaml")

_PAGE_SIZE = 12
_SUBJECTS = "Otters Glaciers Bread Robots Comets Violins Bridges Bees 熊猫 Crêpes Tides".split()
_ANGLES = ("up close", "& how they work", "in slow motion", "at night", "for beginners", "in 1924")
_UPLOADERS = ("fieldnotes", "Workshop 9", "慢镜头", "night_owl", "Atelier Zéro", "R&D Weekly")
_CATEGORIES = ("Nature", "Science", "Food", "Music", "Travel")
_TAGS = "hd timelapse howto outdoors archive macro live interview".split()
_SOURCES = ("City Archive", "Open Lectures", "Harbour TV")


@dataclass
class VideoSite:
    """Callable as a `Site`. `videos` is the truth."""

    size: int = 48
    redesigned: bool = False

    def __post_init__(self) -> None:
        draw = random.Random(7)
        self.videos = [_video(number, draw) for number in range(self.size)]

    def __call__(self, request: Request) -> Response:
        if request.path in ("/", "/new"):
            page = request.parameters().get("page", "1")
            return self._list(int(page) if re.fullmatch(r"[1-9]\d{0,6}", page) else 1)
        if (tag := request.path.removeprefix("/tags/")) in _TAGS:
            tagged = _items([video for video in self.videos if tag in video.tags])
            return Response(f"<title>{tag} - Clips</title><h1>Tagged {tag}</h1><ul>{tagged}</ul>")
        watched = re.fullmatch(r"/watch/v(\d{1,7})", request.path)
        if watched and (number := int(watched[1])) < self.size:
            others = [self.videos[(number + step) % self.size] for step in (5, 11, 17)]
            design = second_design if self.redesigned else first_design
            return Response(design(self.videos[number], others))
        return Response("<h1>Not found</h1>", 404)

    def _list(self, page: int) -> Response:
        items = _items(self.videos[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE])
        more = f'<a href="/new?page={page + 1}">Next</a>' if page * _PAGE_SIZE < self.size else ""
        return Response(
            f"<title>New videos - Clips</title><h1>New videos</h1><ul>{items}</ul>{more}"
        )


def _items(videos: list[Video]) -> str:
    return "".join(f'<li><a href="{v.path}">{escape(v.title)}</a></li>' for v in videos)


def _video(number: int, draw: random.Random) -> Video:
    subject, angle = draw.choice(_SUBJECTS), draw.choice(_ANGLES)
    return Video(
        path=f"/watch/v{number}",
        title=f"{subject} {angle}, part {number + 1}",
        uploader=draw.choice(_UPLOADERS),
        uploaded=date(2019, 1, 1) + timedelta(days=draw.randrange(2000)),
        category=draw.choice(_CATEGORIES),
        views=draw.randrange(200, 2_000_000),
        comments=draw.randrange(900),
        seconds=draw.randrange(30, 3500),
        description=f"{subject} {angle}. Filmed over {number + 2} days with one camera.",
        tags=draw.sample(_TAGS, draw.randint(1, 3)),
        source=draw.choice(_SOURCES) if number % 2 else None,
    )
