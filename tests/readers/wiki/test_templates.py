import pytest

from glossator.readers.wiki.markup import GAP, without_templates


@pytest.mark.parametrize(
    ("wikitext", "shown"),
    [
        ("{{formatnum:6200}} {{FORMATNUM: 1.5|NOSEP}}", "6200 1.5"),
        ("{{val|3.4|0.2|u=m3/s}}", "3.4±0.2 m3/s"),
        ("{{val|6.67|(15)|e=-11|ul=m|up=s}}", "6.67(15)×10^-11 m/s"),
        ("{{date|4 May 1811|dmy}}, {{Date|4|mai|1811}}", "4 May 1811, 4 mai 1811"),
        ("{{death date and age|1890|5|4|1811|1|2|df=y}}", "1890-05-04"),
        ("{{As of|2020|6}}, {{as of|2020|lc=y}}", "As of 2020-06, as of 2020"),
        ("{{frac|2}} {{frac|1|3|4}} {{circa|1500}}", "1/2 1 3/4 c. 1500"),
        ("{{nowrap|{{val|3|u=kg}}}} {{formatnum:{{val|66}}|R}} {{formatnum|7}}", "3 kg 66 7"),
        ("{{val|5|u=[[metre|m]]}}, {{val|1=7}}, {{val|3|to|4|u=m}}", "5 m, 7, 3 to 4 m"),
        ("{{val}}{{date}}{{formatnum:{{Population}}}}", ""),
    ],
)
def test_numbers_in_templates_stay(wikitext, shown):
    assert without_templates(wikitext).replace(GAP, "") == shown
