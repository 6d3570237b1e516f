"""The demo's video page, before and after its redesign."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from html import escape


@dataclass
class Video:
    path: str
    title: str
    uploader: str
    uploaded: date
    category: str
    views: int
    comments: int
    seconds: int
    description: str
    tags: list[str]
    source: str | None

    @property
    def length(self) -> str:
        return f"{self.seconds // 60}:{self.seconds % 60:02}"

    @property
    def thumbnail(self) -> str:
        return self.path.replace("/watch/", "/stills/") + ".jpg"

    @property
    def media(self) -> str:
        return self.path.replace("/watch/", "/media/") + ".mp4"

    def row(self, site_url: str) -> dict[str, object]:
        """What a crawl should store."""
        return {
            "title": self.title,
            "uploadedBy": self.uploader,
            "uploadedTime": self.uploaded.isoformat(),
            "category": self.category,
            "hits": self.views,
            "numOfComments": self.comments,
            "description": self.description,
            "originatedAt": self.source,
            "durationSeconds": self.seconds,
            "thumbnail": site_url + self.thumbnail[1:],
            "tags": self.tags,
        }


def first_design(video: Video, others: list[Video]) -> str:
    tags = " ".join(f'<a class="tag" href="/tags/{tag}">{tag}</a>' for tag in video.tags)
    source = f"<p><b>Source:</b> {video.source}</p>" if video.source else ""
    return f"""<!DOCTYPE html>
<title>{escape(video.title)} - Clips</title>
<div id="top"><a href="/new">Clips</a></div>
<div id="watch">
  <h1>{escape(video.title)}</h1>
  <video poster="{video.thumbnail}" src="{video.media}"></video>
  <p class="byline">Uploaded by <span class="uploader">{escape(video.uploader)}</span>
    on <span class="date">{video.uploaded:%B %d, %Y}</span></p>
  <p class="stats"><span class="views">{video.views:,} views</span>
    <span class="comments">{video.comments} comments</span></p>
  <p><b>Length:</b> {video.length}</p>
  <p><b>Category:</b> {video.category}</p>
  {source}
  <div class="description">{escape(video.description)}</div>
  <p>{tags}</p>
  <a href="{video.media}">Save a copy</a>
</div>
<ul id="related">{"".join(map(_teaser, others))}</ul>"""


def second_design(video: Video, others: list[Video]) -> str:
    """Classes are renamed and blocks moved and wrapped. The old `h1` now finds the site's name."""
    tags = "".join(f'<li><a href="/tags/{tag}">{tag}</a></li>' for tag in video.tags)
    source = f"<dt>Reposted from</dt><dd><span>{video.source}</span></dd>" if video.source else ""
    return f"""<!DOCTYPE html>
<title>Clips | {escape(video.title)}</title>
<header><h1><a href="/new">Clips</a></h1></header>
<aside class="up-next"><ul>{"".join(map(_teaser, others))}</ul></aside>
<main><section class="c-stage"><div class="c-frame">
  <img class="c-still" src="{video.thumbnail}" alt=""><a href="{video.media}">Play</a>
</div></section>
<section class="c-about"><div class="c-wrap">
  <div class="c-text"><p>{escape(video.description)}</p></div>
  <ul class="c-chips">{tags}</ul>
  <div class="c-head"><h2><span>{escape(video.title)}</span></h2></div>
  <div class="c-numbers"><span><b>{video.comments}</b> replies</span>
    <span><b>{video.views:,}</b> plays</span></div>
  <dl><dt>Filed under</dt><dd><span>{video.category}</span></dd>{source}
    <dt>Channel</dt><dd><span>{escape(video.uploader)}</span></dd>
    <dt>Added</dt><dd><span>{video.uploaded:%d %b %Y}</span></dd>
    <dt>Runs</dt><dd><span>{video.length}</span></dd></dl>
</div></section></main>"""


def _teaser(video: Video) -> str:
    return (
        f'<li><a href="{video.path}">{escape(video.title)}</a> {escape(video.uploader)}'
        f' <span class="views">{video.views:,} views</span></li>'
    )
