"""Runs a program in a real pseudo-terminal, and reads its CPU time. Needs Linux."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

LABELTUI = [sys.executable, "-m", "labeltui"]


class Terminal:
    def __init__(self, command, size=(160, 45), *, controlling=False):
        """A program gets SIGHUP when its `controlling` terminal is closed."""
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        environment = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
        for name in ("COLUMNS", "LINES"):
            environment.pop(name, None)
        self.process = subprocess.Popen(
            ["setsid", "--ctty"] * controlling + list(map(str, command)),
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=environment,
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.close()

    def close(self):
        """As when the window is closed."""
        if self._master is not None:
            os.close(self._master)
        self._master = None

    def cpu(self):
        """Seconds of CPU that the main thread has used: the one that takes keys and paints."""
        return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0]) / 1e9

    def send(self, keys):
        os.write(self._master, keys.encode())

    def read(self, seconds):
        """What arrives within this time. Raises EOFError once the program is gone."""
        try:
            ready = select.select([self._master], [], [], seconds)[0]
            return os.read(self._master, 1 << 16) if ready else b""
        except OSError as error:
            raise EOFError from error

    def wait_for(self, *words, seconds=60):
        """Until all of the words have been painted. Returns all that was."""
        seen, deadline = b"", time.monotonic() + seconds
        while not all(word.encode() in seen for word in words):
            if time.monotonic() > deadline:
                raise TimeoutError(f"{words} never showed: {seen[-2000:]!r}")
            seen += self.read(0.5)
        return seen

    def drain(self, quiet=0.05, longest=1.0):
        """Until nothing has been painted for a while."""
        deadline = time.monotonic() + longest
        while self.read(quiet) and time.monotonic() < deadline:
            pass

    def wait_until_idle(self, seconds=60):
        """Until all of the program's threads together have hardly used the CPU for a second."""
        deadline, before = time.monotonic() + seconds, -1.0
        while time.monotonic() < deadline:
            fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
            used = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
            if used - before < 0.03:
                return
            before, pause = used, time.monotonic() + 1
            while time.monotonic() < pause:
                self.read(0.1)
