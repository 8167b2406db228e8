import grimp
import networkx as nx


def test_no_module_imports_itself_through_others():
    """Imports under TYPE_CHECKING and inside functions count too."""
    graph = grimp.build_graph("evenhand", exclude_type_checking_imports=False, cache_dir=None)
    imports = nx.DiGraph(
        {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    )
    assert imports.has_edge("evenhand.core.engine.run", "evenhand.core.designs")
    cycles = [sorted(ring) for ring in nx.strongly_connected_components(imports) if len(ring) > 1]
    assert cycles == []
