"""XML from anyone, as a tree without namespaces: TTML has had three sets of them."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from wordcue.core.errors import WordcueError
from wordcue.formats.caption_file import Input

MAX_DEPTH = 64


def parse_xml(source: Input) -> Element:
    if "<!ENTITY" in source.text:
        raise WordcueError(f"{source.name}: defines entities, which no subtitle file needs. Export it again.")
    try:
        root = ElementTree.fromstring(source.text.lstrip())
    except ElementTree.ParseError as error:
        raise WordcueError(f"{source.name}: not valid XML ({error}). Correct that line.") from error
    level = [root]
    for _ in range(MAX_DEPTH):
        for element in level:
            element.tag = element.tag.rpartition("}")[2]
            element.attrib = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
        level = [child for element in level for child in element]
    if level:
        raise WordcueError(f"{source.name}: is nested more than {MAX_DEPTH} deep. Is it a subtitle file?")
    return root
