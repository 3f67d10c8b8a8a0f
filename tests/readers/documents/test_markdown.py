"""Markdown's dialects and its limits."""

import pytest

import glossator

PIPES = "| Boat | Seats |\n|-|-|\n| Otter | 4 |\n"
GRID = (("Boat", "Seats"), ("Otter", "4"))


def read(folder, text, name="note.md"):
    (folder / name).write_text(text, "utf-8")
    return glossator.read(folder / name)


def indented(text):
    return "".join(f"    {line}\n" for line in text.splitlines())


def nested_list(depth):
    return "".join(f"{'  ' * level}- item\n" for level in range(depth))


def test_a_deep_list_costs_nothing_after_it(tmp_path):
    page = read(tmp_path, f"{nested_list(50)}\n{PIPES}")
    assert (page.text.count("item"), page.tables[0].rows) == (50, GRID)


@pytest.mark.parametrize("text", [nested_list(70), ">" * 500 + " a"], ids=["list", "quote"])
def test_nesting_past_the_limit_is_refused(tmp_path, text):
    with pytest.raises(glossator.InputError, match=r"note\.md.*limit"):
        read(tmp_path, text)


def test_a_long_table_of_short_rows_is_read_whole(tmp_path):
    (table,) = read(tmp_path, "|a" * 100 + "|\n" + "|-" * 100 + "|\n" + "|1|2|\n" * 1000).tables
    assert (len(table.rows), table.rows[-1][:3]) == (1001, ("1", "2", ""))


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        (f'=== "Old"\n\n{indented(PIPES)}', ("Old",)),
        (f"!!! note\n{indented(PIPES)}", ()),
        (f'???+ tip "More"\n\n    === "Old"\n\n{indented(indented(PIPES))}', ("Old",)),
        (f":::tip\n{PIPES}:::\n", ()),
    ],
)
def test_tables_in_boxes(tmp_path, text, headings):
    page = read(tmp_path, f"{text}\nThe end.\n\n    code")
    assert [(table.rows, table.headings) for table in page.tables] == [(GRID, headings)]
    assert [block.kind for block in page.blocks[-2:]] == ["paragraph", "code"]


def test_mdx_shows_what_its_components_hold(tmp_path):
    tabs = f'<Tabs items={{[{{a: 1 > 0}}]}}>\n  <TabItem\n    label="Old">\n{indented(PIPES)}'
    text = (
        f"import A from 'a';\n\n{{/* no */}}\n\n{tabs}  </TabItem>\n</Tabs>\n\nA <Title>b</Title>."
    )
    page = read(tmp_path, text, "note.mdx")
    assert [(table.rows, table.headings) for table in page.tables] == [(GRID, ("Old",))]
    assert page.text == "Old\n\nBoat\tSeats\nOtter\t4\n\nA b."


def test_an_empty_header_over_a_list_of_facts_promotes_no_row(tmp_path):
    (table,) = read(tmp_path, "| | |\n|-|-|\n| Boat | Otter |\n| Wood | Oak |").tables
    assert (table.header_rows, len(table.rows)) == (0, 2)


def test_code_in_markdown_is_verbatim(tmp_path):
    page = read(tmp_path, "Run `mkdr`.\n\n```\nteh\n```\n")
    assert [page.text[start:end] for start, end in page.verbatim] == ["mkdr", "teh"]
