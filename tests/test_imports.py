"""The layers in pyproject.toml order the packages. This holds the modules inside them, too."""

from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other():
    graph = grimp.build_graph("tablecrf", cache_dir=None, exclude_type_checking_imports=True)
    imports = {module: graph.find_modules_directly_imported_by(module) - {module} for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())  # Raises CycleError, which lists the modules.
    assert order.index("tablecrf.table") < order.index("tablecrf.writers.base")
