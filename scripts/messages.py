"""List the interface's messages as JSON, with their Japanese where there is any.

python scripts/messages.py [--missing] [FILE...]
"""

import ast
import json
import sys
from pathlib import Path

PACKAGE = Path(__file__).parent.parent / "labeltui"
# Where each catalogue function takes the message that translations are keyed by.
KEY_ARGUMENT = {"t": 0, "later": 0, "tn": 1, "key": 2, "footer": 2}


def messages_in(files):
    for file in files:
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in KEY_ARGUMENT:
                message = node.args[KEY_ARGUMENT[node.func.id]]
                if isinstance(message, ast.Constant):
                    yield message.value


def all_messages():
    return list(dict.fromkeys(messages_in(sorted(PACKAGE.rglob("*.py")))))


if __name__ == "__main__":
    files = [Path(name) for name in sys.argv[1:] if name != "--missing"]
    japanese = json.loads((PACKAGE / "text/locales/ja.json").read_bytes())
    messages = messages_in(files) if files else all_messages()
    listed = {message: japanese.get(message, "") for message in messages}
    if "--missing" in sys.argv:
        listed = {message: "" for message, translation in listed.items() if not translation}
    print(json.dumps(listed, ensure_ascii=False, indent=1))
