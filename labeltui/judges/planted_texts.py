"""The texts of planted faults, by language.

They are independent of the built-in judge's word lists: neither is fitted to the other.
"""

from typing import NamedTuple


class FaultTexts(NamedTuple):
    topics: tuple[str, ...]
    """Topics to invent. One is skipped if the cluster has its bracketed part."""
    additions: tuple[str, ...]
    added_sentences: tuple[str, ...]
    catch_alls: tuple[str, ...]
    vague_descriptions: tuple[str, ...]
    paddings: tuple[str, ...]
    summary: str
    joint: str
    space: str


ENGLISH = FaultTexts(
    topics=(
        "[casino] licensing",
        "[crypto]currency regulation",
        "a new [nuclear] plant",
        "[pension] reform",
        "[military] recruitment",
        "deep-sea [fishing] quotas",
        "support for [beekeep]ers",
        "[cemeter]y fees",
        "[drone] deliveries",
        "[firework] bans",
        "a [satellite] launch site",
        "[vaccin]ation campaigns",
        "bidding for the [Olympic]s",
        "public [sauna]s",
        "[tariff]s on imported steel",
        "[wildfire] prevention",
        "lowering the [voting age]",
        "[ferry] services",
        "protection of [whale]s",
        "[passport] processing times",
        "water [fluorid]ation",
        "[esports] tournaments",
        "[organ don]ation",
        "[ski resort] development",
    ),
    additions=(
        "{label} and {topic}",
        "{label} and {topic}",
        "{label}, {topic}",
        "{topic} and {label}",
    ),
    added_sentences=(
        "Many also call for action on {topic}.",
        "Another major theme is {topic}.",
        "A large group writes about {topic}.",
    ),
    catch_alls=(
        "Other opinions",
        "Miscellaneous feedback",
        "General comments and suggestions",
        "Various issues and concerns",
        "Thoughts on the way forward",
        "Making things better for everyone",
        "A mix of hopes and worries",
        "Points raised by respondents",
        "Ideas for a brighter future",
        "Broader considerations",
        "Matters that deserve attention",
        "Diverse viewpoints on current challenges",
        "Everyday life in our community",
        "Uncategorized",
    ),
    vague_descriptions=(
        "People shared a wide range of views.",
        "The comments touch on several matters that participants find important.",
        "This group gathers assorted thoughts and requests.",
    ),
    paddings=(
        "A comprehensive overview of the many views that participants expressed on {label}",
        "Key insights and wide-ranging reflections gathered from respondents concerning {label}",
        "{label}, as seen from a variety of angles by those who took part in this consultation",
    ),
    summary="The comments are about {label}.",
    joint=" and ",
    space=" ",
)

JAPANESE = FaultTexts(
    topics=(
        "[カジノ]の誘致",
        "[暗号資産]の規制",
        "[原発]の再稼働",
        "[年金]制度の改革",
        "[自衛隊]員の募集",
        "遠洋[漁業]の振興",
        "[養蜂]家への支援",
        "[墓地]の使用料",
        "[ドローン]配送",
        "[花火]の禁止",
        "[宇宙]開発",
        "[ワクチン]接種の推進",
        "[五輪]の招致",
        "公衆[サウナ]の整備",
        "鉄鋼への[関税]",
        "[山火事]の予防",
        "[選挙権]年齢の引き下げ",
        "[フェリー]航路の新設",
        "[クジラ]の保護",
        "[パスポート]発給の迅速化",
        "伝統[工芸]の継承",
        "[ペット]の殺処分ゼロ",
        "[臓器]移植の普及",
        "[スキー]場の開発",
    ),
    additions=("{label}と{topic}", "{label}と{topic}", "{label}、{topic}", "{topic}と{label}"),
    added_sentences=(
        "{topic}を求める声も多く寄せられています。",
        "{topic}も大きな論点です。",
        "また、多くの人が{topic}に触れています。",
    ),
    catch_alls=(
        "その他の意見",
        "さまざまなご意見",
        "全般的な要望と提案",
        "多様な課題への対応",
        "今後のあり方について",
        "より良い未来に向けた取り組み",
        "期待と不安の声",
        "回答者から寄せられた論点",
        "幅広いテーマに関する考え",
        "社会全体に関わる諸問題",
        "日々の暮らしで感じること",
        "現状への所感",
        "検討すべき事項",
        "未分類",
    ),
    vague_descriptions=(
        "幅広い意見が寄せられています。",
        "参加者が大切だと考える複数の事柄に触れています。",
        "いろいろな考えや要望をまとめたグループです。",
    ),
    paddings=(
        "参加者の皆さまから幅広く寄せられた多様なご意見に見る{label}",
        "今回の意見募集を通じて浮かび上がってきた重要な論点としての{label}",
        "{label}について、さまざまな立場から寄せられた意見の総合的なまとめ",
    ),
    summary="{label}についての意見です。",
    joint="と",
    space="",
)
