"""Reading Markdown: its prose, headings and links."""

import html
import re
from functools import cache

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

PARSER = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin)
# Code and formulas stay in the text, between marks that no keyboard types.
CODE, MATH = "\ue000", "\ue001"


def without_tags(markup):
    markup = re.sub(r"<style.*?</style>|<!--.*?-->", " ", markup, flags=re.S)
    return html.unescape(re.sub(r"<[a-zA-Z/][^>]*>", " ", markup))


def without(mark, text):
    return re.sub(f"{mark}[^{mark}]*{mark}", " ", text)


def unmarked(text):
    return text.replace(CODE, "").replace(MATH, "")


_parse = cache(PARSER.parse)  # every check reads every cell


def blocks(source):
    """Yield (heading level or 0, text) for each block but the blocks of code."""
    tokens = _parse(source)
    for before, token in zip([None, *tokens], tokens):
        if token.type == "html_block":
            inline = PARSER.parseInline(without_tags(token.content))[0]
            yield 0, "".join(map(_words, inline.children))
        elif token.type == "math_block":
            yield 0, _words(token)
        elif token.type == "inline":
            level = int(before.tag[1]) if before.type == "heading_open" else 0
            text = "".join(map(_words, token.children))
            yield level, unmarked(text) if level else text


def _words(token):
    if token.type == "code_inline":
        # Backticks around a bare number do not make it code.
        mark = "" if re.fullmatch(r"[-−\d.,%]+", token.content) else CODE
        return f"{mark}{token.content}{mark}"
    if token.type.startswith("math"):
        return f"{MATH}{token.content}{MATH}"
    if token.type in ("text", "image"):
        return token.content
    return " " if token.type.endswith("break") else ""


def links(source):
    for token in PARSER.parse(source):
        for part in [token, *(token.children or [])]:
            if part.type in ("link_open", "image"):
                yield part.attrs.get("href") or part.attrs.get("src", "")
            elif part.type.startswith("html"):
                yield from re.findall(r'(?:href|src)="([^"]*)"', part.content)
