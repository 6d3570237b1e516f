"""OpenGraph, Twitter cards, Dublin Core and plain meta tags."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from deepweb_spiders.page.page import Page

_NAMES = {
    "title": "og:title twitter:title title dc.title",
    "description": "og:description twitter:description description dc.description",
    "uploadedTime": "video:release_date og:video:release_date ya:ovs:upload_date uploaddate "
    "datepublished article:published_time og:published_time pubdate publishdate publish_date "
    "publish-date og:release_date date dc.date dc.date.issued dcterms.created sailthru.date "
    "parsely-pub-date",
    "category": "genre video:category og:video:category ya:ovs:category category article:section "
    "og:section parsely-section",
    "durationSeconds": "video:duration og:video:duration og:duration duration video_duration",
    "hits": "ya:ovs:views_total interactioncount",
    "numOfComments": "ya:ovs:comments commentcount",
    "thumbnail": "og:image og:image:secure_url og:image:url twitter:image thumbnailurl thumbnail",
    "originatedAt": "original-source syndication-source dc.source",
    "uploadedBy": "author article:author og:author dc.creator parsely-author sailthru.author",
}
_TAG_NAMES = ("video:tag", "og:video:tag", "article:tag", "keywords")


class MetaTags:
    def __init__(self, page: Page) -> None:
        self._contents: dict[str, list[str]] = defaultdict(list)
        for meta in page.root.iter("meta"):
            names = {meta.get("property"), meta.get("name")}
            # Outside every item, a property can only be about the page.
            if meta.get("itemprop") and not meta.xpath("ancestor::*[@itemscope][not(self::html)]"):
                names.add(meta.get("itemprop"))
            if content := (meta.get("content") or meta.get("value") or "").strip():
                for name in filter(None, names):
                    self._contents[name.lower()].append(content)

    def first(self, name: str) -> str:
        return next(iter(self._contents.get(name, ())), "")

    @property
    def announce_video(self) -> bool:
        players = ("og:video", "og:video:url", "og:video:secure_url", "twitter:player")
        return self.first("og:type").startswith("video") or any(map(self.first, players))

    def facts(self) -> Iterator[tuple[str, str]]:
        for field, names in _NAMES.items():
            for name in names.split():
                yield from ((field, content) for content in self._contents.get(name, ()))
        for name in _TAG_NAMES:
            yield "tags", ",".join(self._contents.get(name, ()))
