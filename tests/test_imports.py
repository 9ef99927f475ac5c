"""No file imports itself through other files, even inside a function."""

from graphlib import CycleError, TopologicalSorter

import grimp
import pytest


def test_there_are_no_import_cycles():
    graph = grimp.build_graph("baat", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        pytest.fail(" is imported by ".join(error.args[1]))
