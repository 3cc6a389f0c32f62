"""What one source file defines, uses and imports, read with tree-sitter."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Parser, Query

LANGUAGES = {
    **dict.fromkeys((".py", ".pyi"), "python"),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), "javascript"),
    **dict.fromkeys((".ts", ".mts", ".cts"), "typescript"),
    ".tsx": "tsx",
    ".go": "go",
    ".rs": "rust",
}

_SCRIPT_IMPORTS = """
    (import_statement source: (string (string_fragment) @import))
    (export_statement source: (string (string_fragment) @import))
    (call_expression function: (identifier) @_call (#eq? @_call "require")
        arguments: (arguments (string (string_fragment) @import)))"""
_TYPED_SCRIPT = f"""{_SCRIPT_IMPORTS}
    (type_alias_declaration name: (_) @name) @definition.type
    (enum_declaration name: (_) @name) @definition.type"""
_EXTRA_QUERIES = {
    "python": """
        (import_statement name: [(dotted_name) @import (aliased_import name: (_) @import)])
        (import_from_statement module_name: (_) @import
            name: [(dotted_name) @member (aliased_import name: (_) @member)]?)""",
    "javascript": _SCRIPT_IMPORTS,
    "typescript": _TYPED_SCRIPT,
    "tsx": _TYPED_SCRIPT,
    "go": "(import_spec path: (_) @import)",
    "rust": """
        (use_declaration argument: [(scoped_identifier) (identifier) (use_wildcard)] @import)
        (use_as_clause path: (_) @import)
        (scoped_use_list path: (_) @import list: (use_list [(identifier) (scoped_identifier)]? @member))
        (mod_item name: (_) @import !body)
        (call_expression function: (scoped_identifier path: (_) @import))
        (call_expression function: (scoped_identifier name: (_) @name)) @reference.call""",
}
"""What the grammars' own queries for tags leave out."""


class Outline(NamedTuple):
    uses: dict[str, list[str]]
    """Each name that the file defines, with the names that its body refers to. "" stands for the top level."""
    inside: dict[str, str]
    """The class or function that holds each nested definition."""
    imports: list[str]


def read_outline(language: str, source: str) -> Outline:
    from tree_sitter import QueryCursor

    parser, query = _grammar(language)
    tags = []
    imports = []
    for _, captures in QueryCursor(query).matches(parser.parse(source.encode()).root_node):
        text = {label: (nodes[0].text or b"").decode(errors="replace") for label, nodes in captures.items()}
        if "import" in text:
            module = text["import"].strip('"`')
            joint = "::" if language == "rust" else "" if module.endswith(".") else "."
            imports.append(module + joint + text["member"] if "member" in text else module)
        for label, (node, *_) in captures.items():
            if label.startswith(("definition.", "reference.")) and "name" in text:
                tags.append((node.start_byte, -node.end_byte, label.startswith("reference."), text["name"]))

    uses: dict[str, dict[str, None]] = {"": {}}
    inside: dict[str, str] = {}
    enclosing: list[tuple[int, str]] = []
    for start, minus_end, is_reference, name in sorted(set(tags)):
        while enclosing and enclosing[-1][0] <= start:
            enclosing.pop()
        holder = enclosing[-1][1] if enclosing else ""
        if is_reference:
            uses[holder][name] = None
        else:
            uses.setdefault(name, {})
            inside |= {name: holder} if holder else {}
            enclosing.append((-minus_end, name))
    return Outline({name: list(used) for name, used in uses.items()}, inside, list(dict.fromkeys(imports)))


@cache
def _grammar(language: str) -> "tuple[Parser, Query]":
    from tree_sitter import Language, Parser, Query

    if language in ("typescript", "tsx"):
        wheel = import_module("tree_sitter_typescript")
        grammar = Language(getattr(wheel, f"language_{language}")())
        tags = import_module("tree_sitter_javascript").TAGS_QUERY + wheel.TAGS_QUERY
    else:
        wheel = import_module(f"tree_sitter_{language}")
        grammar, tags = Language(wheel.language()), wheel.TAGS_QUERY
    return Parser(grammar), Query(grammar, tags + _EXTRA_QUERIES[language])
