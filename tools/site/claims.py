"""Show a section's claims as one folded line, which opens to each with its test."""

from tools.notebooks.claims import read_claims

FOLD = """

::::{{fold}} {count} checked
:class: claims

{claims}
::::

"""
CLAIM = """\
“{words}”

```python
{test}
```"""


def folded_claims(code: str) -> str:
    shown: set[str] = set()
    entries = []
    for claim in read_claims(code):
        *functions, test = claim.test
        parts = [each for each in functions if each not in shown] + [test]
        shown.update(parts)
        entries.append(CLAIM.format(words=claim.words, test="\n\n".join(parts)))
    count = "1 claim" if len(entries) == 1 else f"{len(entries)} claims"
    return FOLD.format(count=count, claims="\n\n".join(entries))
