from wordcue.formats.script_text import read_script
from wordcue.text.glossary import read_glossary

PASTED = "```text\r\n\x1b[1;32mZoë Müller\x1b[0m\r\nTromsø\x00\r\n```\r\n"


def test_what_comes_along_with_pasted_text_is_no_part_of_a_script_or_glossary(tmp_path):
    path = tmp_path / "pasted.txt"
    path.write_bytes(PASTED.encode())

    assert read_script(path).lines == read_glossary(path) == ("Zoë Müller", "Tromsø")


def test_excels_separator_line_is_no_term(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_bytes(b"sep=;\r\nLyft;Niamh\r\n")

    assert read_glossary(path) == ("Lyft", "Niamh")
