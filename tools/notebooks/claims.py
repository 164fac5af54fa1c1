"""Read the claims out of a cell's code, without running it."""

import ast
import textwrap
from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True)
class Claim:
    words: str
    test: list[str]  # the functions that the test calls, and then its own code
    numbers: list[float]  # those written in that code


def is_claim(statement: ast.stmt) -> bool:
    """Whether this is `fb.claim("words", test)`, with a function for its test."""
    match statement:
        case ast.Expr(ast.Call(function, [ast.Constant(str()), test], [])):
            is_function = isinstance(test, ast.Lambda | ast.Name)
            return ast.unparse(function) == "fb.claim" and is_function
    return False


@cache  # each solution's numbers are checked against the whole chapter
def read_claims(code: str) -> tuple[Claim, ...]:
    statements = ast.parse(code).body
    functions = {s.name: s for s in statements if isinstance(s, ast.FunctionDef)}
    claims = []
    for statement in filter(is_claim, statements):
        words, test = statement.value.args  # type: ignore[attr-defined]
        parts = [*_called(test, functions).values()]
        parts += [test.body] if isinstance(test, ast.Lambda) else []
        parts = parts or [test]  # the name of a function from an earlier cell
        texts = [_text(code, part) for part in parts]
        claims.append(Claim(words.value, texts, written_numbers(*parts)))
    return tuple(claims)


def written_numbers(*trees: ast.AST) -> list[float]:
    nodes = (node for tree in trees for node in ast.walk(tree))
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    return [each for each in constants if isinstance(each, int | float)]


def _called(node: ast.AST, functions: dict) -> dict[str, ast.AST]:
    """The functions that this code needs, each after those that it needs itself."""
    found: dict[str, ast.AST] = {}
    for name in (each.id for each in ast.walk(node) if isinstance(each, ast.Name)):
        if name in functions:
            others = {key: value for key, value in functions.items() if key != name}
            found |= _called(functions[name], others) | {name: functions[name]}
    return found


def _text(code: str, node: ast.AST) -> str:
    first, _, rest = (ast.get_source_segment(code, node) or "").partition("\n")
    if not isinstance(node, ast.FunctionDef):
        rest = textwrap.dedent(rest)
    return f"{first}\n{rest}".strip()
