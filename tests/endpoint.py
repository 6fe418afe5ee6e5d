"""A scriptable OpenAI-compatible server on loopback.

    with Endpoint(error(429, retry_after=0), says("not JSON")) as server:
        ...  # the first two calls get these; later ones are answered from their schema
    server.llm(), server.url, server.requests, server.headers

A step is a function of the handler and the request body. `server.default` answers once the script
has run out: set it to `answers(lambda body: {...})` for replies of your own.
"""

import json
import re
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from labeltui.judges.cost import likely_tokens
from labeltui.model.judge import ModelConfig


def fill(schema, root=None):
    """The plainest value that the schema allows: the first of each enum, one item in each list."""
    root = root or schema
    if "$ref" in schema:
        return fill(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {name: fill(part, root) for name, part in schema["properties"].items()}
    if schema["type"] == "array":
        return [fill(schema["items"], root)] * schema.get("minItems", 1)
    return {"string": "text", "boolean": True}.get(schema["type"], schema.get("minimum", 1))


def from_schema(body):
    if schema := body.get("response_format", {}).get("json_schema"):
        return fill(schema["schema"])
    return fill(json.loads(body["messages"][0]["content"].rpartition("\n")[2]))


def prompt_of(body):
    return "\n".join(message["content"] for message in body["messages"])


def completion(body, text, finish="stop", prompt_tokens=None):
    """A reply in one piece."""
    # An odd count is never mistaken for a context window.
    prompt_tokens = prompt_tokens or int(likely_tokens(prompt_of(body))) | 1
    return {
        "choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": finish}],
        "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": len(text) // 4 + 1},
    }


def events(*chunks):
    """Streams exactly these chunks."""
    text = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"
    return raw(200, text, "text/event-stream")


def answers(make=from_schema, *, finish="stop", prompt_tokens=None, delay=0, pieces=3, usage=None):
    """Streams `make(body)`: text as it is, anything else as JSON. `usage` adds to its counts."""

    def step(handler, body):
        time.sleep(delay)
        value = make(body)
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        whole = completion(body, text, finish, prompt_tokens)
        whole["usage"] |= usage or {}
        if not body.get("stream"):
            return raw(200, json.dumps(whole))(handler, body)
        size = len(text) // pieces + 1
        deltas = [{"delta": {"content": text[i : i + size]}} for i in range(0, len(text), size)]
        choices = [*deltas, {"delta": {}, "finish_reason": finish}]
        chunks = [{"choices": [{"index": 0, **choice}]} for choice in choices]
        return events(*chunks, {"choices": [], "usage": whole["usage"]})(handler, body)

    return step


def says(value, **options):
    return answers(lambda body: value, **options)


def labels_in(body):
    """The labels of a judge's prompt, by letter."""
    return dict(re.findall(r'<label letter="(\w+)">\nLabel: (.*)', body["messages"][1]["content"]))


def judged(body, fails=lambda label, criterion: False):
    """A judge's reply that fails a label where `fails` says so, citing argument 2."""
    reply, labels = from_schema(body), labels_in(body)
    if "topics" in reply:
        return _counted(body, reply, fails)
    for letter, given in reply.get("labels", {}).items():
        for criterion, answer in given.items():
            failing = fails(labels.get(letter, ""), criterion)
            answer["reason"] = f"{criterion} is {'broken' if failing else 'sound'}."
            chosen = {"verdict": "fail" if failing else "pass", "score": 20 if failing else 90}
            chosen["arguments"] = [2] * failing
            answer.update({name: value for name, value in chosen.items() if name in answer})
    return reply


def _counted(body, reply, fails):
    """Two topics: argument 1, and all the others. A label that misses the main one names t1."""
    shown = [int(n) for n in re.findall(r"^\[(\d+)\]", body["messages"][1]["content"], re.M)]
    groups = {"t1": shown[:1], "t2": shown[1:]}
    topics = [{"id": id_, "topic": f"Topic {id_}", "arguments": n} for id_, n in groups.items()]
    for letter, label in labels_in(body).items():
        judged_ids = ("STANCE_DISTORTED", "DUPLICATE_SIBLING", "GENERIC_BUCKET", "REGISTER_OK")
        faults = [name for name in judged_ids if fails(label, name)]
        dropped, invented = (fails(label, n) for n in ("MISSING_VISIBLE_AXIS", "UNSUPPORTED_AXIS"))
        missed = dropped or fails(label, "COV_MAIN_TOPIC")
        reply["labels"][letter] = {
            "names": ["t1"] if missed else list(groups),
            "described": ["t2"] * (missed and not dropped),
            "unbacked": [{"claim": label.split()[-1], "in_label": True, "arguments": []}]
            * invented,
            "faults": [
                {"criterion": n, "reason": f"{n} is broken.", "arguments": [2]} for n in faults
            ],
            "reason": "",
            "decision": "must change" if faults or missed or invented else "fine",
        }
    return reply | {"topics": topics, "mixed": False}


def judging(fails, **options):
    return answers(lambda body: judged(body, fails), **options)


def raw(status, text, content_type="application/json", *, missing=0, **headers):
    """With `missing`, the connection closes that many bytes short of what was promised."""

    def step(handler, body):
        data = text.encode()
        handler.send_response(status)
        handler.send_header("Content-Type", content_type)
        handler.send_header("Content-Length", str(len(data) + missing))
        for name, value in headers.items():
            handler.send_header(name.replace("_", "-"), str(value))
        handler.end_headers()
        handler.wfile.write(data)
        handler.close_connection = bool(missing)

    return step


def error(status, message="Something went wrong", fields=(), **headers):
    return raw(status, json.dumps({"error": {"message": message, **dict(fields)}}), **headers)


def hangs(handler, body):
    """Says nothing until the server closes."""
    handler.server.closing.wait()
    handler.close_connection = True


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.listings.append(self.headers)
        raw(200, json.dumps({"object": "list", "data": self.server.models}))(self, None)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server = self.server
        with server.changed:
            server.requests.append(body)
            server.headers.append(self.headers)
            step = server.script.pop(0) if server.script else server.default
            server.changed.notify_all()
        step(self, body)

    def handle(self):
        # A client that is killed leaves half a request behind.
        with suppress(ConnectionError, json.JSONDecodeError):
            super().handle()

    def log_message(self, *_):
        pass


class Endpoint(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, *script, default=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = list(script)
        self.default = default or answers()
        self.models = [{"id": "small"}, {"id": "large"}]
        self.requests, self.headers, self.listings = [], [], []
        self.changed = threading.Condition()
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def llm(self, model="small", **settings):
        return ModelConfig(model=model, base_url=self.url, **settings)

    def wait_for(self, requests):
        with self.changed:
            assert self.changed.wait_for(lambda: len(self.requests) >= requests, timeout=60)
