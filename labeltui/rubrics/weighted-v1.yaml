# Each criterion is scored 0 to 100.
# Studies know this file by its exact words, so clearer ones for the screen go in reworded.json.
version: weighted-v1
kind: weighted
criteria:
  - id: RELEVANCE
    axis: relevance
    weight: 30
    name: {en: Relevance, ja: 関連性}
    check:
      en: How closely does the label match what the arguments are mainly about?
      ja: ラベルは、意見の主な内容にどれだけ合っていますか。
  - id: COMPLETENESS
    axis: coverage
    weight: 25
    name: {en: Completeness, ja: 網羅性}
    check:
      en: How much of the cluster's major topics do the label and description cover?
      ja: ラベルと説明は、クラスタの主な論点をどれだけ拾っていますか。
  - id: CLARITY
    axis: scanability
    weight: 20
    name: {en: Clarity, ja: 明瞭さ}
    check:
      en: How easily would a reader who has not seen the arguments understand it?
      ja: 意見を読んでいない人にも、どれだけ分かりやすいですか。
  - id: ACCURACY
    axis: grounding
    weight: 15
    name: {en: Accuracy, ja: 正確さ}
    check:
      en: How faithful is it to the arguments, with nothing invented and no stance changed?
      ja: 論点の付け足しや立場の変更がなく、意見にどれだけ忠実ですか。
  - id: FORMAT
    axis: register
    weight: 10
    name: {en: Format, ja: 体裁}
    check:
      en: How well do its length and tone suit a heading in an official report?
      ja: 長さと語調は、公的な報告書の見出しにどれだけふさわしいですか。
