"""Scripted filing judges, and made-up reports in which the right filing is known."""

import csv
import json
import re

from labeltui.model.verdict import Answer
from labeltui.study.core.study import sign_in
from labeltui.study.reviewing.spot_check import SpotSitting, spot_deck
from tests.endpoint import answers, completion, from_schema
from tests.reports import exported, labeltui

# By label, how many of its arguments name each topic. A judge goes by those words.
TOWN = {
    "buses": {"buses": 20, "bikes": 16, "parks": 4},
    "parks": {"parks": 24},
    "schools": {"schools": 18, "meals": 2},
    "dogs": {"dogs": 3, "cats": 3},
    "roads": {"roads": 10},
}


def write_table(path, clusters=TOWN, left_out=0, relabel=None):
    rows = [
        (
            f"Please mend the {topic}, says letter {label[::-1]}{n}",
            (relabel or {}).get(label, label),
        )
        for label, topics in clusters.items()
        for topic, count in topics.items()
        for n in range(count)
    ]
    rows += [(f"Stray remark {n}", "-1") for n in range(left_out)]
    with path.open("w", newline="", encoding="utf-8") as file:
        numbered = ((f"id{n}", f"person{n // 2}", *row) for n, row in enumerate(rows))
        csv.writer(file).writerows([("id", "respondent", "text", "topic"), *numbered])
    return path


def asked_in(body):
    """A filing request's labels by name, and its arguments by number."""
    text = body["messages"][1]["content"]
    labels = re.findall(r"^(L\d+): (.*)", text, re.M)
    return dict(labels), dict(re.findall(r"^\[(\d+)\] (.*)", text, re.M))


def by_words(argument, labels):
    topic = re.search(r"the (\w+),", argument)[1]
    return [label for label in labels if topic in label.split()]


def first_three(argument, labels):
    return labels[:3]


def naming_the_misses(body):
    text = body["messages"][1]["content"]
    current = re.search(r"<current>\n- (.*)", text)[1]
    topics = re.findall(r"the (\w+),", text.partition("<missed>")[2].partition("</missed>")[0])
    label = " and ".join([current, *sorted(set(topics) - {"parks"})])
    return {"label": label, "description": f"People ask for better {label}."}


def reply_to(body, choose=by_words, write=naming_the_misses):
    text = body["messages"][1]["content"]
    if not text.startswith("<labels>"):
        return write(body) if "<missed>" in text else from_schema(body)
    labels, arguments = asked_in(body)
    names = {label: name for name, label in labels.items()}
    picks = {n: [names[x] for x in choose(text, list(names))] for n, text in arguments.items()}
    return {"filings": picks}


def filing(choose=by_words, write=naming_the_misses, **options):
    return answers(lambda body: reply_to(body, choose, write), **options)


def measured(study, server=None, *options, command="coverage", status=0):
    """The JSON of `coverage` or `improve`, run against the server if there is one."""
    judge = ("--model", "small", "--base-url", server.url, "--yes") if server else ()
    return json.loads(labeltui(command, study, "--json", *judge, *options, status=status).stdout)


def answer_batch(study, path, *options, model="small"):
    """Export the next requests, answer them and import that. Returns how many there were."""
    requests = exported(study, "requests", "--model", model, *options)
    bodies = (completion(r["body"], json.dumps(reply_to(r["body"]))) for r in requests)
    lines = [
        json.dumps({"custom_id": request["custom_id"], "response": {"body": body}})
        for request, body in zip(requests, bodies, strict=True)
    ]
    if lines:
        path.write_text("\n".join(lines))
        labeltui("import", study, path)
    return len(lines)


def spot_check(study, count, speaks, name="simulated", level=1):
    """Answer as a simulated reviewer. `speaks(argument, label)` may be None, for unsure."""
    sitting = SpotSitting(study, sign_in(study, name))
    sitting.use(spot_deck(study, level))
    for _ in range(count):
        if not (question := sitting.question):
            break
        said = [speaks(question.text, label) for label in question.labels]
        sitting.marked = {place for place, answer in enumerate(said) if answer is False}
        sitting.answer(Answer.UNSURE if None in said else Answer.FINE)
    return sitting


def word_for_word(argument, label):
    return bool(by_words(argument, [label]))
