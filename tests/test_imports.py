"""No module imports itself by way of others, not even from inside a function."""

from graphlib import TopologicalSorter

import grimp


def test_imports_form_no_cycle():
    graph = grimp.build_graph("bot", "engine", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) - {module} for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports) > 100
