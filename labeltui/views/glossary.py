"""The few words of our own that the screens use, for the help page."""

from labeltui.text.catalogue import t


def glossary(*, with_arms: bool) -> list[tuple[str, str]]:
    arm = t("arm"), t("One set of labels for all the clusters, such as one prompt or model wrote.")
    return [
        (t("argument"), t("One point made in a comment. A cluster is a group of them.")),
        (t("topic"), t("Something that many of a cluster's arguments speak of.")),
        *[arm] * with_arms,
        (t("judge"), t("A program or an LLM that checks labels. A fault that it finds is a flag.")),
        (t("coverage"), t("The share of arguments that their own label speaks for.")),
        (t("blind"), t("Reviewed without having seen a judge's answer, or who wrote the label.")),
        (
            t("contract"),
            t(
                "A claim about a judge, such as “wrong on at most 10% of clusters”. Your blind"
                " reviews of a random sample test it."
            ),
        ),
        (t("study"), t("The file that holds your work. Every key is saved in it at once.")),
    ]
