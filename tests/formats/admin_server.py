"""A stand-in for kouchou-ai's admin API, on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from tests.formats import samples

KEY = "made-up-admin-key"


class AdminServer(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/api/admin/reports/town"
        self.report = samples.report()
        self.labels = {
            c["id"]: {"id": c["id"], "label": c["label"], "description": c["takeaway"]}
            for c in self.report["clusters"][1:]
        }
        self.requests = []
        self.patches = []
        self.intercept = lambda method, body: None
        """May return a status, a body and headers to answer with instead."""
        self.aggregation_reads = 0
        """How often the report is read before it shows an edit."""
        self._stale_for = None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answer(self, method, path, key, body):
        self.requests.append((method, path))
        if key != KEY:
            return 401, {"detail": f"Invalid key {key}"}, {}
        if instead := self.intercept(method, body):
            return instead
        match method, path.removeprefix("/api/admin/reports/town/"):
            case "GET", "json":
                self._aggregate()
                return 200, self.report, {}
            case "GET", "cluster-labels":
                return 200, {"clusters": list(self.labels.values())}, {}
            case "PATCH", "cluster-label":
                self.patches.append((body["id"], self._stale_for is not None))
                self.labels.get(body["id"], {}).update(body)
                self._stale_for = self.aggregation_reads
                return 200, {"success": True}, {}
        return 404, {}, {}

    def _aggregate(self):
        if self._stale_for == 0:
            for cluster in self.report["clusters"][1:]:
                label = self.labels[cluster["id"]]
                cluster.update(label=label["label"], takeaway=label["description"])
        self._stale_for = self._stale_for - 1 if self._stale_for else None


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = json.loads(self.rfile.read(int(self.headers["content-length"] or 0)) or "null")
        status, body, headers = self.server.answer(
            self.command, self.path, self.headers["x-api-key"], sent
        )
        data = json.dumps(body).encode()
        self.send_response(status)
        for name, value in ({"content-length": len(data)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_PATCH = do_GET

    def log_message(self, *_):
        pass
