"""The features of a break, shared by the segmenter and by the script that fits their weights."""

from collections.abc import Iterator, Sequence

from wordcue.captions.tagging import TaggedWord

# A template names fields of the words around a break: 0 is the word before it and 1 the word after.
ANY_LANGUAGE = (
    "closer0",
    "closer0 opener1",
    "closer0 kind0",
    "closer0 kind1",
    "closer0 kind0 kind1",
    "closer0 kind-1 kind0",
    "closer0 kind1 kind2",
    "closer0 closer-1",
    "closer0 closer-2",
    "closer0 closer1",
    "closer0 closer2",
    "closer0 closer1 kind1",
    "closer0 closer-1 kind0",
)
ENGLISH = (
    *ANY_LANGUAGE,
    "closer0 word0",
    "closer0 word1",
    "word0 kind1",
    "kind0 word1",
    "word1 kind2",
    "kind-1 word0",
    "kind-1 kind0 kind1",
    "kind0 kind1 kind2",
    "word0 word1",
)
ONLY_IN_ENGLISH = ("noun", "plural", "verb", "verbs", "gerund", "past", "owner")
NOT_IN_ALL_LISTS = (*ONLY_IN_ENGLISH, "elided", "enclitic", "clitic", "short")
REACH = 2
EDGE = TaggedWord("", "edge", "", ".", False)


def feature_keys(tagged: Sequence[TaggedWord], templates: Sequence[str]) -> Iterator[Iterator[tuple[str, ...]]]:
    """For each template, its key at the break after each word."""
    padded = [EDGE] * REACH + list(tagged) + [EDGE] * REACH
    fields = dict(zip(TaggedWord._fields, zip(*padded, strict=True), strict=True))
    columns = {}
    for part in {part for template in templates for part in template.split()}:
        name = part.rstrip("-0123456789")
        first = REACH + int(part.removeprefix(name))
        columns[part] = fields[name][first : first + len(tagged)]
    for template in templates:
        yield zip(*(columns[part] for part in template.split()), strict=True)


def without_open_classes(tagged: Sequence[TaggedWord]) -> list[TaggedWord]:
    """Words as the weights for any language see them: only the English list tells nouns from verbs."""
    plain = {tag: tag._replace(kind="word") if tag.kind in NOT_IN_ALL_LISTS else tag for tag in set(tagged)}
    return [plain[tag] for tag in tagged]
