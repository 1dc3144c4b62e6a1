"""The engine's messages speak of the command line. A caller in Python has parameters instead."""

# Whole phrases, so that a file's name or a suggested command stays as it is.
_PHRASES = {
    "choose another --out": "choose another folder",
    "replace it with --force": "replace it with force=True",
    "but --out needs a folder": "but a run needs a folder",
    "--threads asks": "threads asks",
    "use --threads ": "use threads=",
    "give --plugin FILE": "load it with skerry.load_plugin or --plugin",
    "with --plugin or in": "to skerry.load_plugin or --plugin, or in",
    "give --resume or --force": "give resume or force",
}
# A dict is sent as one line of text.
_OPENINGS = {"command line: ": "settings: ", "the config:1: ": "the config: ", "--out: ": ""}


def for_python(message: str) -> str:
    for theirs, ours in _OPENINGS.items():
        if message.startswith(theirs):
            message = ours + message.removeprefix(theirs)
    for theirs, ours in _PHRASES.items():
        message = message.replace(theirs, ours)
    return message
