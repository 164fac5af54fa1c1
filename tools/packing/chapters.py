"""Build hook: pack the chapters, without their outputs, as fitbook/book."""

import runpy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BookHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        self.staging = TemporaryDirectory()
        # An editable install reads the checkout, and an sdist is packed already.
        if version == "editable" or (root / "fitbook" / "book").is_dir():
            return
        # Importing fitbook would need the scientific stack, which a build lacks.
        book = runpy.run_path(str(root / "fitbook" / "workbook" / "book.py"))
        for name, content in book["read_book"](root).items():
            path = Path(self.staging.name, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        build_data["force_include"][self.staging.name] = "fitbook/book"

    def finalize(
        self, version: str, build_data: dict[str, Any], artifact_path: str
    ) -> None:
        self.staging.cleanup()
