"""A report on a kouchou-ai server, which takes labels and nothing else."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from labeltui.formats.files import back_up
from labeltui.formats.kouchou_server import KouchouServer
from labeltui.formats.places import LABELS_CSV
from labeltui.formats.writing.edits import Draft, ReportEdits, changed_meanwhile
from labeltui.model.errors import FailedError, UserError
from labeltui.model.progress import Progress
from labeltui.model.tree import Arm, Label, WriteBack
from labeltui.text.catalogue import listed, t

AGGREGATION_SECONDS = 20.0
_FIRST_PAUSE_SECONDS = 0.05


class ServerTarget:
    kind = WriteBack.SERVER

    def __init__(self, address: str) -> None:
        self._server = KouchouServer(address)
        self.name = self._server.url
        self.notes: list[str] = []
        (arm,) = self._server.read().arms
        self.arm: Arm | None = arm
        self.labels: list[Mapping[str, Label]] = [
            {arm.cluster_ids[key]: label for key, label in arm.labels.items()}
        ]
        self.overview: str | None = None

    def draft(self, edits: ReportEdits) -> Draft:
        now = self.labels[0]
        wanted = {id_: new for id_, new in edits.labels.items() if now.get(id_, new) != new}
        return Draft(list(wanted), [], partial(self._write, wanted))

    def _write(self, wanted: Mapping[str, Label], progress: Progress) -> list[str]:
        before = {cluster_id: self.labels[0][cluster_id] for cluster_id in wanted}
        current = self._server.labels()
        if missing := [cluster_id for cluster_id in wanted if cluster_id not in current]:
            raise UserError(
                t("{url} lists no cluster {id} to edit.", url=self.name, id=missing[0]),
                t("Check that its {name} is UTF-8 without a BOM.", name=LABELS_CSV),
            )
        if any(current[cluster_id] != label for cluster_id, label in before.items()):
            raise changed_meanwhile(self.name)
        backup = self._back_up(current)
        published = True
        sent: list[str] = []
        try:
            for cluster_id, label in wanted.items():
                progress(t("Writing {id}", id=cluster_id), len(sent), len(wanted))
                sent.append(cluster_id)
                self._set(cluster_id, label)
                # Aggregations that overlap may finish out of order and publish an older label.
                published = self._is_published({id_: wanted[id_] for id_ in sent})
        except BaseException as error:
            outcome = self._undo({id_: before[id_] for id_ in sent}, backup)
            if isinstance(error, UserError):
                raise FailedError(error.message, outcome) from error
            raise
        messages = [t("Backup: {path}", path=backup)]
        if not published:
            messages.append(t("The server is still rebuilding the report. Check it in a while."))
        return messages

    def _back_up(self, labels: Mapping[str, Label]) -> Path:
        rows = [{"id": k, "label": v.text, "description": v.description} for k, v in labels.items()]
        content = json.dumps({"report": self.name, "clusters": rows}, ensure_ascii=False, indent=2)
        return back_up(self._server.name, {"labels.json": content.encode()})

    def _set(self, cluster_id: str, label: Label) -> None:
        self._server.send(cluster_id, label)
        # The server reports success whether or not it changed anything.
        if self._server.labels().get(cluster_id) != label:
            problem = t("{url} did not keep the label of {id}.", url=self.name, id=cluster_id)
            raise FailedError(problem)

    def _is_published(self, labels: Mapping[str, Label]) -> bool:
        """Wait a while for the report to show all these labels."""
        deadline = time.monotonic() + AGGREGATION_SECONDS
        pause = _FIRST_PAUSE_SECONDS
        while True:
            # The report can be missing or half-written while it is being rebuilt.
            with suppress(UserError):
                if labels.items() <= self._server.published_labels().items():
                    return True
            left = deadline - time.monotonic()
            if left <= 0:
                return False
            time.sleep(min(pause, left))
            pause *= 1.5

    def _undo(self, before: Mapping[str, Label], backup: Path) -> str:
        try:
            current = self._server.labels()
            for cluster_id, label in before.items():
                if current.get(cluster_id) != label:
                    self._set(cluster_id, label)
                    self._is_published({cluster_id: label})
        except UserError:
            return t(
                "These may already be changed: {ids}. Apply again to finish. Backup: {path}",
                ids=listed(before),
                path=backup,
            )
        return t("Its labels are as they were before.")
