#!/usr/bin/env python3
"""Drives kernel-lsp-server as an editor does, and prints what it hears.

    client.py SCRIPT FOLDER

Each line of SCRIPT that starts with `> ` is a command. Files are read from
FOLDER. A place is a piece of the open text with `|` at the cursor; its first
occurrence counts. A range is shown as `LINE:COLUMN 'TEXT'`, with the line from
1 and the column as the protocol has it.
"""

import json
import pathlib
import re
import shlex
import subprocess
import sys

LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|\Z)")
ENDS = {"lf": "\n", "crlf": "\r\n", "cr": "\r"}
SEVERITIES = [None, "error", "warning", "information", "hint"]


def get_position(text, offset):
    lines = re.split(r"\r\n|\r|\n", text[:offset])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def get_offset(text, position):
    lines = LINE.findall(text)
    units = lines[position["line"]].encode("utf-16-le")[: 2 * position["character"]]
    return len("".join(lines[: position["line"]])) + len(units.decode("utf-16-le"))


class Client:
    def __init__(self, folder):
        self.folder = pathlib.Path(folder)
        self.server = subprocess.Popen(["kernel-lsp-server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.texts = {}
        self.uri = None

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def call(self, method, **parameters):
        self.send(id="client", method=method, params=parameters)
        while True:
            size = int(self.server.stdout.readline().split(b":")[1])
            message = json.loads(self.server.stdout.read(size + 2))
            if "method" not in message:
                return message
            self.show_message(message["method"], message.get("params"))

    def notify(self, method, **parameters):
        self.send(method=method, params=parameters)
        # Its refusal comes after all that the notification causes.
        self.call("wait")

    def ask(self, method, **parameters):
        return self.call("textDocument/" + method, textDocument={"uri": self.uri}, **parameters)["result"]

    def show_message(self, method, parameters):
        if method != "textDocument/publishDiagnostics":
            print(method, *([parameters["message"]] if parameters else []))
            return
        uri = parameters["uri"]
        print(f"{uri.rpartition('/')[2]} has {len(parameters['diagnostics'])} diagnostics")
        for each in parameters["diagnostics"]:
            print(SEVERITIES[each["severity"]], self.quote(each["range"], uri), each["message"].partition("\n")[0])
            for note in each.get("relatedInformation", []):
                print("note", self.quote(note["location"]["range"], note["location"]["uri"]), note["message"])

    def quote(self, span, uri=None):
        start = f"{span['start']['line'] + 1}:{span['start']['character']}"
        text = self.texts.get(uri or self.uri)
        if text is None:
            return f"{uri.rpartition('/')[2]}:{start}"
        return f"{start} {text[get_offset(text, span['start']):get_offset(text, span['end'])]!r}"

    def locate(self, place):
        text, place = self.texts[self.uri], place.replace("\\n", "\n")
        return get_position(text, text.index(place.replace("|", "")) + max(place.find("|"), 0))

    def replace(self, span, new):
        text = self.texts[self.uri]
        self.texts[self.uri] = text[: get_offset(text, span["start"])] + new + text[get_offset(text, span["end"]) :]
        return {"range": span, "text": new}

    def open(self, text):
        self.texts[self.uri] = text
        item = {"uri": self.uri, "languageId": "", "version": 1, "text": text}
        self.notify("textDocument/didOpen", textDocument=item)

    def change(self, changes):
        self.notify("textDocument/didChange", textDocument={"uri": self.uri, "version": 2}, contentChanges=changes)

    # The commands.

    def do_start(self, options="null"):
        symbols = {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}
        capabilities = {"textDocument": symbols, "workspace": {"codeLens": {"refreshSupport": True}}}
        self.call("initialize", capabilities=capabilities, initializationOptions=json.loads(options))
        self.notify("initialized")

    def do_configure(self, settings):
        self.notify("workspace/didChangeConfiguration", settings=json.loads(settings))

    def do_open(self, name, end="lf", mark=""):
        path = self.folder / name
        self.uri = path.absolute().as_uri()
        self.open(("\ufeff" if mark else "") + path.read_text(encoding="utf-8").replace("\n", ENDS[end]))

    def do_type(self, name, text):
        """Opens a text that is in no file."""
        self.uri = (self.folder / name).absolute().as_uri()
        self.open(text.replace("\\n", "\n"))

    def do_close(self):
        self.notify("textDocument/didClose", textDocument={"uri": self.uri})

    def do_edit(self, old, new):
        text = self.texts[self.uri]
        start = text.index(old)
        span = {"start": get_position(text, start), "end": get_position(text, start + len(old))}
        self.change([self.replace(span, new.replace("\\n", "\n"))])

    def do_definition(self, place):
        found = self.ask("definition", position=self.locate(place))
        print("found", *(self.quote(each["range"], each["uri"]) for each in found), "and no more")

    def do_references(self, place, flag=""):
        found = self.ask("references", position=self.locate(place), context={"includeDeclaration": bool(flag)})
        print("found", *(self.quote(each["range"], each["uri"]) for each in found), "and no more")

    def do_hover(self, place):
        hover = self.ask("hover", position=self.locate(place))
        print(f"{self.quote(hover['range'])} is {hover['contents']['value']}" if hover else "nothing")

    def do_complete(self, place, *wanted):
        """Lists the items that sort first, and which of `wanted` are among the rest."""
        items = self.ask("completion", position=self.locate(place))["items"]
        labels = [item["label"] for item in items]
        own = [item["label"] for item in items if item["sortText"].startswith("0")]
        replaced = self.quote(items[0]["textEdit"]["range"]) if items else "nothing"
        print(f"replace {replaced} with [{' '.join(own)}] or [{' '.join(w for w in wanted if w in labels)}]")

    def do_symbols(self):
        print("symbols", *(each["name"] for each in self.ask("documentSymbol")))

    def do_lenses(self):
        lenses = self.ask("codeLens")
        print(len(lenses), "lenses")
        for lens in lenses:
            print(self.quote(lens["range"]), lens["command"]["title"])

    def do_fix(self, place):
        """Applies the first action."""
        position = self.locate(place)
        actions = self.ask("codeAction", range={"start": position, "end": position}, context={"diagnostics": []})
        if not actions:
            print("no action")
            return
        print(actions[0]["kind"], actions[0]["title"])
        edits = actions[0]["edit"]["changes"][self.uri]
        for edit in edits:
            print("at", self.quote(edit["range"]), "insert", repr(edit["newText"]))
        self.change([self.replace(edit["range"], edit["newText"]) for edit in reversed(edits)])


def main():
    client = Client(sys.argv[2])
    for line in pathlib.Path(sys.argv[1]).read_text(encoding="utf-8").splitlines():
        if line.startswith("> "):
            command, *arguments = shlex.split(line[2:])
            getattr(client, "do_" + command)(*arguments)
    client.call("shutdown")
    client.send(method="exit")
    return client.server.wait()


if __name__ == "__main__":
    sys.exit(main())
