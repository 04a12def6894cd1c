"""Imports run one way, as docs/architecture.md draws them."""

import ast

from support import ROOT

LAYERS = [
    {"arrays", "errors", "kernels", "sampling"},
    {"files", "frontend"},
    {"kaldi"},
    {"corpora", "jobs", "model_files"},
    {"backend"},
    {"attributes"},
    {"analysis"},
    {"evaluation", "hmm", "neural", "training"},
    {"model"},
    {"__init__"},
    {"cli"},
]
DEPTHS = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}


def imports(node):
    """All but those made for type checking alone."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import):
            yield from (alias.name for alias in child.names)
        elif isinstance(child, ast.ImportFrom):
            yield child.module
        elif not (isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING"):
            yield from imports(child)


IMPORTS = [
    (path.relative_to(ROOT / "pylid").parts[0].removesuffix(".py"), name.split("."))
    for path in (ROOT / "pylid").rglob("*.py")
    for name in imports(ast.parse(path.read_bytes()))
]


def test_a_package_imports_only_from_below():
    ours = {(own, name[1]) for own, name in IMPORTS if name[0] == "pylid" and name[1:]}
    assert len(ours) > 40
    assert [
        (own, other) for own, other in ours if own != other and DEPTHS[other] >= DEPTHS[own]
    ] == []


def test_each_replaceable_library_has_one_importer():
    for library, importer in {"torch": "neural", "kaldiio": "kaldi", "numba": "kernels"}.items():
        assert {own for own, name in IMPORTS if name[0] == library} == {importer}
