import pytest

from wordcue import WordcueError
from wordcue.text.glossary import read_glossary
from wordcue.text.replacements import read_replacements

GLOSSARIES = {
    "one column.csv": "Term\nSiobhán Ng\nTromsø\n",
    "notes.csv": 'Episode 4,,\n\nName,Sounds like,Notes\nSiobhán Ng,shiv-awn,"host, and\nproducer"\nTromsø,,a town\n',
    "numbered.tsv": "No.\tBegriff\tKommentar\n1\tSiobhán Ng\tGast\n2\tTromsø\t\n",
    "unknown label.csv": "Interviewee;Notes\nSiobhán Ng;host\nTromsø;town\n",
    "sections.txt": "Guests:\nSiobhán Ng\n\nPlaces:\nTromsø\n",
    "table.md": "| Term | Meaning |\n| --- | --- |\n| **Siobhán Ng** | host |\n| `Tromsø` | town |\n",
    "textedit.txt": r"{\rtf1\ansi\ansicpg1252{\fonttbl\f0\fswiss Helvetica;}\f0\fs24 Siobh\'e1n Ng\par Troms\u248?}",
    "list.html": "<title>Names</title><style>p {}</style><h1>Cast</h1><ul><li><b>Siobh&aacute;n</b>\nNg<li>Tromsø</ul>",
    "table.html": "<table><tr><th>Name</th>\n<th>Role</th></tr><tr><td><p>Siobhán Ng</p></td><td>host</td></tr>"
    "<tr><td>Tromsø</td><td></td></tr></table>",
    "tags.txt": "<b>Siobhán Ng</b>\n<i>Tromsø</i>\n",
}
REPLACEMENTS = {
    "arrows.txt": "# Mine\ngonna => going to\r\n\r\n- Jon -> John\nbasically =\n",
    "plain.csv": "gonna,going to\nJon,John\nbasically,\n",
    "header.csv": "My list\nNotes;Replace with;Find\n;going to;gonna\nhost;John;Jon\n;;basically\n",
    "tabs.tsv": "gonna\tgoing to\nJon\tJohn\nbasically\t\n",
}


def saved(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    return tmp_path / name


@pytest.mark.parametrize("name", GLOSSARIES)
def test_headers_notes_and_markup_are_no_terms(tmp_path, name):
    assert read_glossary(saved(tmp_path, name, GLOSSARIES[name])) == ("Siobhán Ng", "Tromsø")


def test_terms_that_look_like_a_header_or_a_tag_stay(tmp_path):
    path = saved(tmp_path, "terms.txt", "Word, Excel, Teams\nList<T>\nAT&T\n")
    assert read_glossary(path) == ("Word", "Excel", "Teams", "List<T>", "AT&T")


@pytest.mark.parametrize(("row", "kept"), [("Total,2", ()), ("TOTAL:,", ()), ("Total,an oil company", ("Total",))])
def test_a_tables_total_is_no_term(tmp_path, row, kept):
    assert read_glossary(saved(tmp_path, "terms.csv", f"Term,Notes\nLyft,\n{row}\n")) == ("Lyft", *kept)


def test_a_header_alone_is_an_empty_list(tmp_path):
    assert read_glossary(saved(tmp_path, "terms.csv", "Term,Notes\n")) == ()
    assert read_replacements(saved(tmp_path, "swaps.csv", "from,to\n")) == ()


@pytest.mark.parametrize("name", REPLACEMENTS)
def test_replacements_as_people_write_them(tmp_path, name):
    expected = (("gonna", "going to"), ("Jon", "John"), ("basically", ""))
    assert read_replacements(saved(tmp_path, name, REPLACEMENTS[name])) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a => b\njust words\n", "line 2 is not"), ("=> b\n", "line 1 is not"), ("a => b\nA => c\n", "line 2 .* second")],
)
def test_what_is_no_replacement_is_refused(tmp_path, text, cause):
    with pytest.raises(WordcueError, match=f"swaps.txt: {cause}"):
        read_replacements(saved(tmp_path, "swaps.txt", text))
