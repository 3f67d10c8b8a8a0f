"""Which arguments the common commands take. "{" is required, "[" optional, and "*" a star."""

from __future__ import annotations

import re
from functools import cache
from typing import Any, TypeAlias

from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec, MacroStandardArgsParser, SpecialsSpec

Node: TypeAlias = Any  # pylatexenc ships no types


def _each(names_by_arguments: dict[str, str]) -> dict[str, str]:
    return {name: spec for spec, names in names_by_arguments.items() for name in names.split()}


HEADINGS = {
    name: level
    for level, name in enumerate(
        ["chapter", "section", "subsection", "subsubsection", "paragraph"], 2
    )
}
REFERENCES = ("ref", "eqref", "autoref", "cref", "Cref", "vref")
CITATIONS = ("cite", "citep", "citet", "citealp", "parencite", "textcite", "autocite")
FRACTIONS = ("frac", "dfrac", "tfrac", "cfrac", "nicefrac", "sfrac")
UNITS = ("si", "unit", "SI", "qty")
# Symbols that the library doesn't know.
SYMBOLS = {"checkmark": "✓", "Checkmark": "✓", "cmark": "✓", "xmark": "✗", "XSolidBrush": "✗"}
# Those that show nothing.
SILENT = _each(
    {
        "": "maketitle tableofcontents today",
        "*{": """vspace hspace phantom hphantom vphantom index pagestyle thispagestyle bibliography
            bibliographystyle noalign thanks date pagenumbering linespread graphicspath""",
        "*[{": """includegraphics usepackage documentclass author affiliation address email color
            rowcolor cellcolor arrayrulecolor captionsetup hypersetup bibitem""",
        "{{": "setlength addtolength setcounter addtocounter fontsize markboth",
        "[{{": "rule",
        "{{{": "definecolor rowcolors addcontentsline",
        "{[{{": "newenvironment renewenvironment",
        "{[{": "newcolumntype",
    }
)
# Those whose arguments we write ourselves. Most show only their last.
WRAPPERS = _each(
    {
        "{": """textbf textit emph texttt textsc textrm textsf textnormal text mbox underline mathbf
            mathrm mathit boldsymbol bm ensuremath textsuperscript textsubscript tnote label
            hexcodeblock hexcodespan sout st ding""",
        "{{": " ".join([*FRACTIONS, "binom"]),
        "*[{": " ".join(
            [
                "title caption footnote tablefootnote makecell thead shortstack",
                *HEADINGS,
                *REFERENCES,
            ]
        ),
        "[{": "hyperref num si unit",
        "*[[{": " ".join(CITATIONS),
        "[{{": "textcolor colorbox rotatebox parbox href adjustbox captionof SI qty",
        "*{{{": "resizebox multicolumn",
        "{[{": "scalebox raisebox",
        "[{[{[{": "multirow",
    }
)
TABULARS = _each({"[{": "tabular longtable supertabular", "{[{": "tabular* tabularx tabulary"})
_ENVIRONMENTS = TABULARS | _each(
    {
        "[": "table table* figure figure* sidewaystable threeparttable tablenotes itemize",
        "{": "adjustbox thebibliography multicols",
        "[[[{": "minipage subtable subfigure",
        "[{[{": "wraptable wrapfigure",
    }
)
# Each becomes \hline. Some have arguments in round brackets, which the parser doesn't know.
_RULE = re.compile(
    r"\\(?:(?:top|mid|bottom)rule|hdashline)\b(?:\[[^\[\]]*\])?|\\Xhline\{[^{}]*\}"
    r"|\\specialrule(?:\{[^{}]*\}){3}"
)
_PARTIAL_RULE = re.compile(
    r"\\(?:cmidrule|cline|hhline)\s*(?:\[[^\[\]]*\])?\s*(?:\([^()]*\))?\s*\{[^{}]*\}"
    r"|\\addlinespace(?:\[[^\[\]]*\])?"
)
# Formulas are read as text is. A "$" with no partner, as in >{$}c<{$}, would swallow the rest.
_DOLLAR = re.compile(r"(\\[\\$])|\$+")


def parse_nodes(text: str) -> list[Node]:
    text = _PARTIAL_RULE.sub("", _RULE.sub(r"\\hline ", text))
    text = _DOLLAR.sub(lambda match: match[1] or "{}", text)
    walker = latexwalker.LatexWalker(text, _context(), tolerant_parsing=True)
    nodes: list[Node] = walker.get_latex_nodes()[0]
    return nodes


def plain_text(node: Node) -> str:
    """What a symbol, an accent or a fraction shows. An unknown command shows nothing."""
    return str(_text_maker().node_to_text(node))


def arguments_of(node: Node) -> list[Node]:
    return list(filter(None, node.nodeargd.argnlist)) if node.nodeargd else []


def raw_text(argument: Node) -> str:
    return str(argument.latex_verbatim()).strip("{}[] \n")


def name_of(node: Node) -> str:
    """Of a command, an environment or a special character; empty for anything else."""
    return str(
        getattr(node, "macroname", None)
        or getattr(node, "environmentname", None)
        or getattr(node, "specials_chars", "")
    )


@cache
def _text_maker() -> Any:
    return latex2text.LatexNodes2Text()


@cache
def _context() -> Any:
    context = latexwalker.get_default_latex_context_db()
    context.add_context_category(
        "glossator",
        prepend=True,
        macros=[MacroSpec(name, spec) for name, spec in (SILENT | WRAPPERS).items()],
        environments=[EnvironmentSpec(name, spec) for name, spec in _ENVIRONMENTS.items()],
        specials=[SpecialsSpec(sign, MacroStandardArgsParser("{")) for sign in "^_"],
    )
    return context
