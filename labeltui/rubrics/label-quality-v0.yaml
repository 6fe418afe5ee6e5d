# Ids, axes, points and flags match kouchou-ai's rubric, so that results can be exchanged.
# Studies know this file by its exact words, so clearer ones for the screen go in reworded.json.
version: label-quality-v0
criteria:
  - id: COV_MAIN_TOPIC
    axis: coverage
    points: 20
    name: {en: Main topic named, ja: 中心の話題がある}
    fault: {en: Main topic missed, ja: 中心の話題の欠落}
    check:
      en: Does the label name the topic that the most arguments are about?
      ja: 最も多くの意見が触れている話題が、ラベルに入っていますか。
  - id: COV_TOP_AXES
    axis: coverage
    points: 15
    name: {en: Top axes covered, ja: 上位の論点がある}
    fault: {en: Top axis missed, ja: 上位の論点の欠落}
    check:
      en: If the cluster has a second or third large topic, do they appear in the label or the description?
      ja: 2番目、3番目に大きい論点があれば、それもラベルか説明に出ていますか。
  - id: GROUND_LABEL
    axis: grounding
    points: 15
    name: {en: Words grounded, ja: 語に根拠がある}
    fault: {en: Ungrounded word, ja: 根拠のない語}
    check:
      en: Is there an argument or a child cluster behind every key word of the label?
      ja: ラベルの主な語のどれにも、裏づけとなる意見か子クラスタがありますか。
  - id: DESC_BOUNDARY
    axis: description
    points: 10
    name: {en: Description adds, ja: 説明が補っている}
    fault: {en: Thin description, ja: 説明が補っていない}
    check:
      en: Does the description tell a reader something about the cluster's contents that the label does not?
      ja: 説明を読むと、ラベルだけでは分からないクラスタの中身が分かりますか。
  - id: DIST_SIBLING
    axis: distinctiveness
    points: 10
    siblings: true
    name: {en: Stands apart, ja: 兄弟と見分けられる}
    fault: {en: Close to a sibling, ja: 兄弟と紛らわしい}
    check:
      en: Would a reader who holds one of these arguments file it under this label, and not under a sibling?
      ja: ここの意見を1件渡された人が、兄弟ラベルではなくこのラベルを選べますか。
  - id: SCAN_LENGTH
    axis: scanability
    points: 5
    name: {en: Quick to scan, ja: 一目で読める}
    fault: {en: Slow to scan, ja: 一目で読めない}
    check:
      en: Can it be read at a glance, with the telling words before any stock phrase?
      ja: 決まり文句より先に要点が来ていて、一目で読み取れますか。
  - id: REGISTER_OK
    axis: register
    points: 5
    name: {en: Fit to publish, ja: 公表できる語調}
    fault: {en: Wrong tone, ja: 不適切な語調}
    check:
      en: Is the tone fit for an official report, with no editing?
      ja: 手直しせずに公的な報告書へ載せられる語調ですか。
  - id: UNSUPPORTED_AXIS
    axis: grounding
    points: -25
    fatal: true
    name: {en: Nothing invented, ja: ない論点を足さない}
    fault: {en: Invented topic, ja: 根拠のない論点}
    check:
      en: Is every major topic that it claims really raised in the arguments?
      ja: 掲げている主な論点は、どれも実際に意見の中にありますか。
  - id: MISSING_VISIBLE_AXIS
    axis: coverage
    points: -20
    fatal: true
    name: {en: Nothing dropped, ja: 論点を落とさない}
    fault: {en: Dropped topic, ja: 大きな論点の欠落}
    check:
      en: Has every plainly major topic made it into the label or the description?
      ja: 明らかに大きな論点は、すべてラベルか説明に入っていますか。
  - id: DUPLICATE_SIBLING
    axis: distinctiveness
    points: -15
    fatal: true
    siblings: true
    name: {en: No duplicate, ja: 兄弟と重複しない}
    fault: {en: Duplicate, ja: 兄弟と重複}
    check:
      en: Does its meaning differ from that of every sibling label?
      ja: どの兄弟ラベルとも意味が違いますか。
  - id: GENERIC_BUCKET
    axis: specificity
    points: -10
    name: {en: Not a catch-all, ja: 抽象的すぎない}
    fault: {en: Catch-all, ja: 抽象的すぎる}
    check:
      en: Is it as specific as the arguments are, and no catch-all?
      ja: 何にでも当てはまる言い方ではなく、意見と同じくらい具体的ですか。
set_criteria:
  - id: SET_DISTINCT_HEADINGS
    axis: distinctiveness
    points: 15
    name: {en: Distinct openings, ja: 冒頭で区別できる}
    fault: {en: Openings alike, ja: 冒頭が似ている}
    check:
      en: Can the labels be told apart by their first few words?
      ja: 最初の数語だけで、ラベルどうしを見分けられますか。
  - id: SET_GRANULARITY
    axis: granularity
    points: 10
    name: {en: Even breadth, ja: 粒度がそろう}
    fault: {en: Uneven breadth, ja: 粒度が不ぞろい}
    check:
      en: Do the labels cover topics of about the same breadth?
      ja: ラベルが指す範囲の広さは、だいたいそろっていますか。
  - id: SET_COVERAGE
    axis: coverage
    points: 15
    name: {en: Tells the story, ja: 全体が分かる}
    fault: {en: Story missed, ja: 全体が分からない}
    check:
      en: Would someone who reads only this list know the main things that people said?
      ja: この一覧だけを読んだ人に、主に何が語られたかが伝わりますか。
  - id: SET_NO_PREFIX_NOISE
    axis: scanability
    points: 5
    name: {en: No shared prefix, ja: 共通の前置きがない}
    fault: {en: Shared prefix, ja: 共通の前置き}
    check:
      en: Do the labels get to the point without repeating the same opening?
      ja: 同じ前置きを繰り返さずに、要点から始まっていますか。
  - id: SET_REGISTER_CONSISTENT
    axis: register
    points: 5
    name: {en: One voice, ja: 語調がそろう}
    fault: {en: Mixed voices, ja: 語調が不ぞろい}
    check:
      en: Are tone and form the same from one label to the next?
      ja: 語調や文の形は、一覧を通してそろっていますか。
  - id: SET_DUPLICATE_PAIR
    axis: distinctiveness
    points: -20
    fatal: true
    name: {en: No twin labels, ja: 同じ意味の組がない}
    fault: {en: Twin labels, ja: 同じ意味の組}
    check:
      en: Does each label mean something that no other in the list means?
      ja: どのラベルも、一覧の他のラベルとは意味が違いますか。
  - id: SET_HIDDEN_RESIDUAL
    axis: coverage
    points: -15
    fatal: true
    name: {en: Nothing buried, ja: 埋もれた論点がない}
    fault: {en: Buried topic, ja: 埋もれた論点}
    check:
      en: Can each major topic of the large clusters be found somewhere in the list?
      ja: 大きなクラスタの主な論点は、どれも一覧のどこかに出ていますか。
