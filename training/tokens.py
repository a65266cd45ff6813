"""A message as the models see it. src/reader/builtin/input.rs does the same, and a test holds the two together."""

import functools
import pathlib
import re

import huggingface_hub
import tokenizers

BASE = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
HINTS = ["from client", "from vendor", "client chat", "vendor chat", "reply", "file"]
CLS, SEP = 101, 102
HEAD, TAIL = 62, 48
LONGEST = HEAD + TAIL + 2

# Each would cost many tokens and say little, so one that the vocabulary has stands for it.
STAND_INS = [
    (re.compile(r"(?s)```.*?```"), " § "),
    (re.compile(r"https?://[^\s)>]+"), " http "),
    (re.compile(r":(?:\+1|thumbsup|white_check_mark|heavy_check_mark|ok_hand):|[👍✅✔👌]"), " √ "),
    (re.compile(r"(?::[a-z][a-z0-9_+-]*:|[\U0001F000-\U0001FAFF\u2600-\u27BF])+"), " ☆ "),
    (re.compile(r"[’‘]"), "'"),
    (re.compile(r"[“”]"), '"'),
    (re.compile(r"[*_`\uFE0F\u200D]"), " "),
    (re.compile(r"\s*\n\s*"), " ¶ "),
]


def base_file(name: str) -> pathlib.Path:
    return pathlib.Path(huggingface_hub.hf_hub_download(BASE, name, revision=REVISION))


@functools.cache
def tokenizer() -> tokenizers.BertWordPieceTokenizer:
    return tokenizers.BertWordPieceTokenizer(str(base_file("vocab.txt")), lowercase=True)


def plain(text: str, files: list[str]) -> str:
    text = text.strip()
    for pattern, stand_in in STAND_INS:
        text = pattern.sub(stand_in, text)
    return f"{text} ■ {files[0][:40].replace('_', ' ')}" if files else text


def token_ids(text: str, files: list[str]) -> list[int]:
    """A long message keeps its start and its end, where the ask usually is."""
    ids: list[int] = tokenizer().encode(plain(text, files), add_special_tokens=False).ids
    return [CLS, *(ids[:HEAD] + ids[-TAIL:] if len(ids) > HEAD + TAIL else ids), SEP]
