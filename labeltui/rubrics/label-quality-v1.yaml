# label-quality-v0 in countable wording, with two more fatal faults.
# Studies know this file by its exact words, so clearer ones for the screen go in reworded.json.
version: label-quality-v1
criteria:
  - id: COV_MAIN_TOPIC
    axis: coverage
    points: 20
    name: {en: Main topic named, ja: 中心の話題がある}
    fault: {en: Main topic missed, ja: 中心の話題の欠落}
    check:
      en: Count the arguments on each topic. Does the label name the topic with the highest count?
      ja: 話題ごとに意見を数えたとき、件数が最も多い話題がラベルに入っていますか。
  - id: COV_TOP_AXES
    axis: coverage
    points: 15
    name: {en: Top axes covered, ja: 上位の論点がある}
    fault: {en: Top axis missed, ja: 上位の論点の欠落}
    check:
      en: Take the three largest topics that each reach about 15% of the arguments. Is every one of them in the label or the description?
      ja: 意見の約15%以上を占める論点を大きい順に3つまで挙げたとき、そのすべてがラベルか説明に出ていますか。
  - id: GROUND_LABEL
    axis: grounding
    points: 15
    name: {en: Words grounded, ja: 語に根拠がある}
    fault: {en: Ungrounded word, ja: 根拠のない語}
    check:
      en: For every key word of the label, can you point to at least two arguments, or a child cluster, that speak of it?
      ja: ラベルの主な語のどれについても、それに触れた意見を2件以上、または子クラスタを示せますか。
  - id: DESC_BOUNDARY
    axis: description
    points: 10
    name: {en: Description adds, ja: 説明が補っている}
    fault: {en: Thin description, ja: 説明が補っていない}
    check:
      en: Does the description add at least one concrete topic, reason or example that is in the arguments and not in the label?
      ja: 意見にはあってラベルにはない具体的な論点・理由・例を、説明が1つ以上加えていますか。
  - id: DIST_SIBLING
    axis: distinctiveness
    points: 10
    siblings: true
    name: {en: Stands apart, ja: 兄弟と見分けられる}
    fault: {en: Close to a sibling, ja: 兄弟と紛らわしい}
    check:
      en: Would a reader file at least four in five of these arguments under this label, and not under a sibling?
      ja: ここの意見の5件に4件以上について、読み手は兄弟ラベルではなくこのラベルを選べますか。
  - id: SCAN_LENGTH
    axis: scanability
    points: 5
    name: {en: Quick to scan, ja: 一目で読める}
    fault: {en: Slow to scan, ja: 一目で読めない}
    check:
      en: Is it at most about 12 words or 30 Japanese characters long, with a telling word among the first few?
      ja: 長さは約30字（英語なら12語）以内で、冒頭の数語に要点がありますか。
  - id: REGISTER_OK
    axis: register
    points: 5
    name: {en: Fit to publish, ja: 公表できる語調}
    fault: {en: Wrong tone, ja: 不適切な語調}
    check:
      en: Is it free of slang, slogans, insults and leftovers such as list marks, so that an official report could carry it unedited?
      ja: 俗語・宣伝文句・侮辱・記号の消し残しがなく、そのまま公的な報告書へ載せられますか。
  - id: UNSUPPORTED_AXIS
    axis: grounding
    points: -25
    fatal: true
    name: {en: Nothing invented, ja: ない論点を足さない}
    fault: {en: Invented topic, ja: 根拠のない論点}
    check:
      en: Is every topic that the label or description presents as major raised by at least two arguments (or by one, in a cluster of under five)?
      ja: ラベルや説明が主要なものとして掲げる論点は、どれも2件以上（5件未満のクラスタでは1件以上）の意見にありますか。
  - id: MISSING_VISIBLE_AXIS
    axis: coverage
    points: -20
    fatal: true
    name: {en: Nothing dropped, ja: 論点を落とさない}
    fault: {en: Dropped topic, ja: 大きな論点の欠落}
    check:
      en: Has every topic that reaches about 15% of the arguments made it into the label or the description?
      ja: 意見の約15%以上を占める論点は、すべてラベルか説明に入っていますか。
  - id: DUPLICATE_SIBLING
    axis: distinctiveness
    points: -15
    fatal: true
    siblings: true
    name: {en: No duplicate, ja: 兄弟と重複しない}
    fault: {en: Duplicate, ja: 兄弟と重複}
    check:
      en: Set against each sibling in turn, does it name at least one topic that the sibling does not?
      ja: どの兄弟ラベルと比べても、相手にはない論点を1つ以上挙げていますか。
  - id: GENERIC_BUCKET
    axis: specificity
    points: -10
    name: {en: Not a catch-all, ja: 抽象的すぎない}
    fault: {en: Catch-all, ja: 抽象的すぎる}
    check:
      en: Does it name a concrete subject, so that it would not also fit most other clusters?
      ja: 具体的な対象を挙げていて、他の大半のクラスタには当てはまらない言い方ですか。
  - id: STANCE_DISTORTED
    axis: grounding
    points: -20
    fatal: true
    name: {en: Stance kept, ja: 立場を変えない}
    fault: {en: Stance changed, ja: 立場の改変}
    check:
      en: Does it keep the arguments' stance? Criticism or worry in about 15% of them or more must not be hidden or turned into approval.
      ja: 意見の立場を保っていますか。約15%以上を占める批判や懸念を、隠したり賛成に変えたりしてはいけません。
  - id: NAMES_PRIVATE_PERSON
    axis: privacy
    points: -20
    fatal: true
    name: {en: No private names, ja: 私人の名前がない}
    fault: {en: Private name, ja: 私人の名前}
    check:
      en: Are the label and the description free of names of private persons? Office holders acting in their role may be named.
      ja: ラベルも説明も、私人の名前を出さずに書かれていますか。公職者の職務に関する言及は構いません。
set_criteria:
  - id: SET_DISTINCT_HEADINGS
    axis: distinctiveness
    points: 15
    name: {en: Distinct openings, ja: 冒頭で区別できる}
    fault: {en: Openings alike, ja: 冒頭が似ている}
    check:
      en: Do the first four words, or ten Japanese characters, differ between every two labels?
      ja: どの2つのラベルも、最初の10字（英語なら4語）で見分けられますか。
  - id: SET_GRANULARITY
    axis: granularity
    points: 10
    name: {en: Even breadth, ja: 粒度がそろう}
    fault: {en: Uneven breadth, ja: 粒度が不ぞろい}
    check:
      en: Are the labels of about the same breadth, with none that could be a sub-heading of another?
      ja: 範囲の広さがそろっていて、どのラベルも他のラベルの小見出しではなく対等に並んでいますか。
  - id: SET_COVERAGE
    axis: coverage
    points: 15
    name: {en: Tells the story, ja: 全体が分かる}
    fault: {en: Story missed, ja: 全体が分からない}
    check:
      en: Does the list name the largest topic of at least four in five clusters?
      ja: 5つに4つ以上のクラスタについて、最大の話題が一覧に出ていますか。
  - id: SET_NO_PREFIX_NOISE
    axis: scanability
    points: 5
    name: {en: No shared prefix, ja: 共通の前置きがない}
    fault: {en: Shared prefix, ja: 共通の前置き}
    check:
      en: Do fewer than half of the labels begin with the same stock phrase?
      ja: 同じ決まり文句で始まるラベルは、半数未満ですか。
  - id: SET_REGISTER_CONSISTENT
    axis: register
    points: 5
    name: {en: One voice, ja: 語調がそろう}
    fault: {en: Mixed voices, ja: 語調が不ぞろい}
    check:
      en: Do all labels, or all but one, share one tone and grammatical form?
      ja: 語調と文の形は、多くても1つの例外を除いてそろっていますか。
  - id: SET_DUPLICATE_PAIR
    axis: distinctiveness
    points: -20
    fatal: true
    name: {en: No twin labels, ja: 同じ意味の組がない}
    fault: {en: Twin labels, ja: 同じ意味の組}
    check:
      en: For every two labels, would swapping them make at least one of them wrong?
      ja: どの2つのラベルも、入れ替えると少なくとも一方が誤りになりますか。
  - id: SET_HIDDEN_RESIDUAL
    axis: coverage
    points: -15
    fatal: true
    name: {en: Nothing buried, ja: 埋もれた論点がない}
    fault: {en: Buried topic, ja: 埋もれた論点}
    check:
      en: In the larger half of the clusters, can each topic that reaches about 15% of a cluster be found somewhere in the list?
      ja: 大きい方から半数のクラスタで約15%以上を占める論点は、どれも一覧のどこかに出ていますか。
