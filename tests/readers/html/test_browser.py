"""Grids against Chromium, which is asked only where it drew each cell and what the cell says."""

import random
from itertools import count

import pytest
from browser import chromium_page

from glossator.readers.html.page import parse_html

# Every row and column gets a size, so that no two cells begin at the same place.
STYLE = """<!doctype html><style>
table { border-spacing: 0; table-layout: fixed; width: 8000px } tr { height: 200px }
col { width: 200px } td, th { padding: 0 } .gone { display: none }
</style>"""
DRAWN_GRIDS = """() => [...document.querySelectorAll("body > table")].map(table => {
    const cells = [...table.rows].flatMap(row => [...row.cells])
        .filter(cell => cell.getClientRects().length)
        .map(cell => ({box: cell.getBoundingClientRect(), text: cell.innerText}))
        .sort((a, b) => a.box.top - b.box.top);
    const edges = side => [...new Set(cells.map(cell => cell.box[side]))].sort((a, b) => a - b);
    const at = (x, y) => cells.find(({box}) =>
        box.left <= x && x < box.right && box.top <= y && y < box.bottom);
    return edges("top").map(y => edges("left").map(x => at(x, y)?.text ?? ""));
})"""
SPANS = ["2", "2", "3", "0", "", "2px", " +2", "-1", "x", "1.9", "02"]
HIDING = ["hidden", 'style="DISPLAY: none"', "class=gone", 'style="visibility:hidden"']
CONTENTS = [
    "{}",
    "",
    "&nbsp;",
    "<b>{}</b><i>a</i>",
    "{}<br>b",
    "<p>{}<p>c",
    "d<div>{}</div>e",
    "<ul><li>{}<li>f</ul>",
    "{}&amp;&euro;&#x41;&lt;b&gt;&copy",
    "{}<span hidden>g</span><!-- h --><script>0</script>",
    "<span style='display:none;display:inline'>{}</span>",
    "{}<span class=gone>i</span><wbr>j",
    "\n {}\t <b> k </b> ",
    "<table><tr><td>{}<td>l</table>m",
    "<b>{}",
    "q<span style='display:block'>{}</span><div style='display:inline'>r</div>s",
    "<span style='display:none !important;display:inline'>{}</span>",
    "<b style='display:block'>{}</b>t",
    "<span style='visibility:hidden'>w<b style='visibility:visible'>{}</b></span>",
    "<span hidden style='display:inline'>{}</span><i style='/* display:none */'>x</i>",
    "<details><summary>{}</summary>y</details>",
    "{}<img alt=n><input type=hidden value=o><template>p</template>",
]


@pytest.fixture(scope="module")
def page():
    with chromium_page() as page:
        yield page


def random_table(dice):
    numbers = count()

    def sometimes(chance, choices):
        return dice.choice(choices) if dice.random() < chance else ""

    def cell():
        tag = dice.choice(["td", "TD", "th"])
        spans = [sometimes(0.2, [f'{side}span="{n}"' for n in SPANS]) for side in ("col", "row")]
        content = dice.choice(CONTENTS).format(next(numbers))
        opening = f"<{tag} {' '.join(spans)} {sometimes(0.07, HIDING)}>"
        return opening + content + sometimes(0.5, [f"</{tag}>"])

    def row():
        cells = "".join(cell() for _ in range(dice.randint(0, 4)))
        return f"<tr {sometimes(0.07, HIDING)}>{cells}{sometimes(0.5, ['</tr>'])}"

    def group():
        tag = dice.choice(["thead", "tbody", "tbody", "tfoot"])
        rows = "".join(row() for _ in range(dice.randint(1, 4)))
        return f"<{tag} {sometimes(0.05, HIDING)}>{rows}{sometimes(0.5, [f'</{tag}>'])}"

    groups = "".join(group() for _ in range(dice.randint(1, 3)))
    ending = "<tbody><tr><th>y<th>z<tr><td>1<td>2</table>"
    return f"<table><caption>A</caption><col span=40>{groups}{ending}"


@pytest.mark.parametrize("seed", range(4))
def test_random_tables_come_out_as_chromium_draws_them(page, seed):
    dice = random.Random(seed)
    tables = [random_table(dice) for _ in range(100)]
    page.set_content(STYLE + "".join(tables))
    for table, drawn in zip(tables, page.evaluate(DRAWN_GRIDS), strict=True):
        wanted = tuple(tuple(" ".join(text.split()) for text in row) for row in drawn)
        assert parse_html(STYLE + table, "page").tables[0].rows == wanted, table
