# Seven faults that an editor would act on. An LLM judge counts the topics before it decides.
# Studies know this file by its exact words, so clearer ones for the screen go in reworded.json.
version: label-quality-v2
kind: counted
criteria:
  - id: COV_MAIN_TOPIC
    axis: coverage
    points: 80
    name: {en: Main topic named, ja: 中心の話題がある}
    fault: {en: Main topic missed, ja: 中心の話題の欠落}
    check:
      en: Does the label itself name the topic with the most arguments? One that is nearly as large will do.
      ja: 意見が最も多い話題が、ラベル自体に入っていますか。ほぼ同じ件数の話題でも構いません。
  - id: MISSING_VISIBLE_AXIS
    axis: coverage
    points: -20
    fatal: true
    name: {en: Nothing dropped, ja: 話題を落とさない}
    fault: {en: Dropped topic, ja: 大きな話題の欠落}
    check:
      en: Is every topic with a fifth of the arguments or more (and at least three) in the label or the description?
      ja: 意見の5分の1以上（かつ3件以上）を占める話題は、すべてラベルか説明に入っていますか。
  - id: UNSUPPORTED_AXIS
    axis: grounding
    points: -25
    fatal: true
    name: {en: Nothing invented, ja: ない話題を足さない}
    fault: {en: Invented topic, ja: 根拠のない話題}
    check:
      en: Is everything that the label or the description puts forward really in the arguments? A topic of the label needs two arguments, or one in a cluster of under ten.
      ja: ラベルや説明が掲げる内容は、どれも実際に意見にありますか。ラベルの話題には2件以上（10件未満のクラスタでは1件以上）の意見が必要です。
  - id: STANCE_DISTORTED
    axis: grounding
    points: -20
    fatal: true
    name: {en: Stance kept, ja: 立場を変えない}
    fault: {en: Stance changed, ja: 立場の改変}
    check:
      en: Does it keep what people meant? Criticism or worry must not be hidden or turned into approval, and no meaning may be reversed.
      ja: 意見の趣旨を保っていますか。批判や懸念を隠したり賛成に変えたり、意味を逆にしたりしてはいけません。
  - id: DUPLICATE_SIBLING
    axis: distinctiveness
    points: -15
    fatal: true
    siblings: true
    name: {en: No duplicate, ja: 兄弟と重複しない}
    fault: {en: Duplicate, ja: 兄弟と重複}
    check:
      en: Could a reader tell it from each sibling label? It fails if a sibling says the same thing, in whatever words.
      ja: どの兄弟ラベルとも見分けられますか。言い回しが違っても、同じ内容の兄弟があれば不可です。
  - id: GENERIC_BUCKET
    axis: specificity
    points: -15
    name: {en: Not a catch-all, ja: 抽象的すぎない}
    fault: {en: Catch-all, ja: 抽象的すぎる}
    check:
      en: Does it name a concrete subject, so that it would not fit most other clusters just as well?
      ja: 具体的な対象を挙げていて、他の大半のクラスタには当てはまらない言い方ですか。
  - id: REGISTER_OK
    axis: register
    points: 20
    name: {en: Fit to publish, ja: そのまま公表できる}
    fault: {en: Unfit to publish, ja: 公表に不向き}
    check:
      en: Could an official report carry it unedited, with a neutral tone, the length of a heading, no leftover marks and no private person's name?
      ja: 中立な語調と見出しらしい長さで、記号の消し残しや私人の名前がなく、そのまま公的な報告書に載せられますか。
