"""Large made-up reports in kouchou-ai's format, with a vocabulary as varied as real Japanese."""

import json
import random
from itertools import accumulate
from pathlib import Path

_KANJI = [chr(code) for code in range(0x4E00, 0x4E00 + 2_000)]
_KATAKANA = [chr(code) for code in range(0x30A2, 0x30F3)]
_PARTICLES = ["の", "を", "に", "が", "と", "は", "で", "について", "など、"]
_ENDINGS = ["してほしい。", "が必要だと思います。", "に不安を感じる。", "を進めるべきだ。"]
_VOCABULARY = 50_000


def _word(rng):
    if rng.random() < 0.15:
        return "".join(rng.choices(_KATAKANA, k=rng.randint(3, 7)))
    return "".join(rng.choices(_KANJI, k=rng.choice((2, 2, 2, 3, 4))))


def write_arms(folder, arguments, clusters, arms, moved=0):
    """One folder for each arm. Words follow Zipf's law, and each cluster has topics of its own.

    The share `moved` of the arguments is put in a cluster at random. The texts stay the same.
    """
    folder, rng, mover = Path(folder), random.Random(0), random.Random(1)
    words = [_word(rng) for _ in range(_VOCABULARY)]
    zipf = list(accumulate(1 / rank for rank in range(1, _VOCABULARY + 1)))
    tops = [f"1_{n}" for n in range(max(clusters // 50, min(clusters // 5, 8)))]
    parents = {f"2_{n}": tops[n % len(tops)] for n in range(clusters - len(tops))}
    topics = {cluster: rng.sample(words[500:], 4) for cluster in (*tops, *parents)}
    leaves, rows = list(parents), []
    for number in range(arguments):
        leaf = leaves[number % len(leaves)]
        own = [*rng.sample(topics[leaf], 2), rng.choice(topics[parents[leaf]])]
        chosen = rng.sample([*own, *rng.choices(words, cum_weights=zipf, k=7)], 10)
        text = "".join(word + rng.choice(_PARTICLES) for word in chosen[:-1])
        text += chosen[-1] + rng.choice(_ENDINGS)
        leaf = mover.choice(leaves) if mover.random() < moved else leaf
        rows.append(
            {"arg_id": f"A{number}", "argument": text, "cluster_ids": ["0", parents[leaf], leaf]}
        )
    shared = json.dumps(rows, ensure_ascii=False)
    for arm in range(arms):
        labelled = [
            {
                "level": int(cluster[0]),
                "id": cluster,
                "label": "と".join(rng.sample(own, 3)) + "の充実",
                "takeaway": "、".join(rng.choices(own + words[:4], k=25)) + "を求める意見です。",
                "parent": parents.get(cluster, "0"),
            }
            for cluster, own in topics.items()
        ]
        (folder / f"arm{arm}").mkdir(parents=True)
        (folder / f"arm{arm}/hierarchical_result.json").write_text(
            f'{{"clusters": {json.dumps(labelled, ensure_ascii=False)}, "arguments": {shared}}}',
            "utf-8",
        )
    return folder
