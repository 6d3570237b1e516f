"""Invented books for the demo's catalogues, in English or Chinese."""

from __future__ import annotations

from itertools import accumulate
from random import Random
from typing import Literal, NamedTuple, TypeAlias

Language: TypeAlias = Literal["en", "zh"]


class Item(NamedTuple):
    id: int
    title: str  # no two are alike
    author: str
    subject: str
    year: int
    price: float
    summary: str


class _Words:
    """Words of which the first are drawn most often, as in real text."""

    def __init__(self, words: str) -> None:
        self._words = words.split()
        self._weights = list(accumulate(1 / (rank + 4) for rank in range(len(self._words))))

    def draw(self, random: Random) -> str:
        return random.choices(self._words, cum_weights=self._weights)[0]


_ENGLISH = {
    "quality": """
        Silent Golden Hidden Northern Winter Broken Distant Little Painted Wandering Amber
        Forgotten Restless Hollow Crimson Patient Salt Midnight Copper Wild Narrow Burning
        Gentle Sunken Paper Iron Velvet Autumn Crooked Bright Frozen Humble Scarlet Drifting
        Marble
    """,
    "thing": """
        River Garden House Road Island Harbour Mountain Bridge Forest Letter Lantern Orchard
        Tower Kitchen Meadow Clock Valley Compass Market Window Ferry Library Mill
        Lighthouse Atlas Railway Feast Mirror Vineyard Canal Bell Theatre Glacier Workshop
        Caravan Well Observatory
    """,
    "start": "Al Bran Cal Dun El Fen Gal Hal Is Kel Lor Mar Nor Or Pen Ros Sel Tor Ul Ven Wyn Yar",
    "middle": "a en ing o er i ow el is an",
    "end": "ford wick mere ton by dale holm stead mouth field combe gate moor port",
    "given": """
        Ada Ben Clara Dev Elin Farid Greta Hugo Ines Jonas Kira Leo Mina Noor Otto Priya
        Quinn Rosa Sami Tess Umar Vera Wen Yara
    """,
    "family": """
        Ashdown Birchall Corvin Delmar Eastley Fairlie Galloway Hartnell Iverson Jessop
        Kestrel Lindqvist Marlow Nakamori Okonjo Pellam Quarrie Rosales Sandoval Thorne
        Underhay Varga
    """,
    "subject": "Fiction History Travel Science Poetry Cooking Art Nature",
    "kind": "story study portrait journal guide memoir chronicle survey",
    "people": """
        sailors farmers painters children traders weavers astronomers bakers pilgrims miners
        musicians beekeepers printers shepherds engineers healers mapmakers potters
    """,
    "theme": """
        friendship weather memory trade music exile courage harvest language silence rivalry
        invention migration patience luck ambition solitude hospitality
    """,
}
_CHINESE = {
    "quality": """
        远方 寂静 金色 古老 春天 北方 月下 雨后 失落 漫长 清晨 深秋 雪中 灯下
        无名 温柔 遥望 初夏
    """,
    "thing": """
        河流 花园 故乡 长路 海岛 山谷 石桥 森林 书信 灯塔 果园 茶馆 集市 渡口
        钟楼 庭院 驿站 草原
    """,
    "start": "青 白 长 云 松 金 石 柳 梅 竹 龙 凤 江 枫 桃 兰 玉 鹤 丹 碧 苍 银",
    "middle": "溪 山 水 林 沙 泉 岩 湖 田 峰 川 霞",
    "end": "镇 村 城 湾 岭 港 关 洲 坊 寨",
    "given": "文清 思远 雨桐 子安 若兰 明川 书瑶 景行 晓舟 云帆 静宜 知秋 望舒 嘉树",
    "family": "林 陈 周 沈 顾 许 苏 叶 陆 程 唐 宋 韩 方",
    "subject": "小说 历史 旅行 科学 诗歌 烹饪 艺术 自然",
    "kind": "故事 研究 随笔 日记 指南 回忆录",
    "people": "水手 农民 画家 孩子 商人 织工 医生 乐师 茶农 工匠 教师 牧人",
    "theme": "友谊 天气 记忆 贸易 音乐 漂泊 勇气 丰收 语言 发明 迁徙 孤独",
}
_VOCABULARIES = {"en": _ENGLISH, "zh": _CHINESE}
_SENTENCES = {
    "en": (
        "The {quality} {thing} of {start}{middle}{end}",
        "{given} {family}",
        "A {kind} of {people} and {theme}.",
    ),
    "zh": (
        "{start}{middle}{end}{quality}的{thing}",
        "{family}{given}",
        "关于{people}与{theme}的{kind}。",
    ),
}


def make_items(count: int, seed: int = 0, language: Language = "en") -> list[Item]:
    """The same books for the same seed; a longer list begins with the shorter one."""
    random = Random(seed)
    lists = {name: _Words(words) for name, words in _VOCABULARIES[language].items()}
    items: dict[str, Item] = {}
    while len(items) < count:
        drawn = {name: words.draw(random) for name, words in lists.items()}
        title, author, summary = (text.format_map(drawn) for text in _SENTENCES[language])
        number = len(items) + 1
        if title in items:
            title = f"{title} ({number})"
        year = round(random.triangular(1950, 2024, 2018))
        price = round(min(2 + random.lognormvariate(2.8, 0.7), 199), 2)
        items[title] = Item(number, title, author, drawn["subject"], year, price, summary)
    return list(items.values())
