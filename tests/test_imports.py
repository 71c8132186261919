"""The layout: no module imports itself by way of others, and each package says what its files are for."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[1]


def test_imports_form_no_cycle():
    graph = grimp.build_graph("bot", "engine", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) - {module} for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports) > 100


def test_each_package_maps_its_files():
    unmapped = []
    for init in (path for top in ("bot", "engine") for path in (ROOT / top).rglob("__init__.py")):
        named = re.findall(r"\w+", ast.get_docstring(ast.parse(init.read_text(encoding="utf-8"))) or "")
        parts = [*init.parent.glob("*.py"), *(path.parent for path in init.parent.glob("*/__init__.py"))]
        unmapped += [part for part in parts if part.stem not in named and not part.stem.startswith("__")]
    assert not unmapped
