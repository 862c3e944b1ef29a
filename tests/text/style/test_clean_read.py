import pytest

from tests.text.style.said import written

MENDED = """
So we we had a we had a long problem. > So we had a long problem.
It has um reached it. > It has reached it.
Um, so, uh, I think, uh, we should go. > So I think we should go.
Well, um, in that case, apples, uh, pears. > Well, in that case, apples, pears.
That's it, um. Next one. > That's it. Next one.
We have um. A problem. > We have a problem.
She said, "Um, no." > She said, "No."
I I I think the the the cat. It it's fine. > I think the cat. It's fine.
Th- the thing, by a tiny major- by a tiny majority. > The thing, by a tiny majority.
W-w-what? I-I don't know. > What? I don't know.
Tell us what they what they've done. > Tell us what they've done.
At the moment it works | it works with that. > At the moment it works with that.
It goes into- mm-hmm our budget. > It goes into- our budget.
It's a very pleasant | Meeting for us. > It's a very pleasant meeting for us.
We went to the. | Store, and. | We left. > We went to the store, and we left.
It's a big. | Problem for us. > It's a big problem for us.
"""
KEPT = """
It's very, very good. He had had enough. No, no.
Did you? Uh-huh. Mm-hmm, I did. She said uh-huh and left. Uh oh. Uh uh. Hmm.
I know that that works. What it is is a mess. When I saw it it was gone.
That is what I was looking for for years. Who are you talking to, to be honest?
Log in in the morning. I gave her her book. I do do that. Thank you, you too.
Over and over and over again. Thank you, thank you. When you win, you win big.
It's a third, a third, a third each. A rose is a rose is a rose. So, so good. They are, are they? He he he.
The longer it runs the more energy you use the more energy you use, the more it costs.
It's 5 mm wide. The ER was full. He says "um" a lot.
Short- and long-term. A t test, a T-shirt, so-so, re-read. My dog- Wait.
I flew to | Beijing. Welcome to | The Daily Show. It was good. | Then we left. Plan A. | We did.
"""


@pytest.mark.parametrize(("spoken", "expected"), [line.split(" > ") for line in MENDED.strip().splitlines()])
def test_what_means_nothing_goes(spoken, expected):
    assert written(spoken) == expected


@pytest.mark.parametrize("text", KEPT.strip().splitlines())
def test_meaning_stays(text):
    assert written(text) == text.replace("| ", "")


@pytest.mark.parametrize(
    ("language", "spoken", "expected"),
    [
        ("de", "Äh, es geht um die, die er er sah. Ein- und Ausgang.", "Es geht um die, die er sah. Ein- und Ausgang."),
        ("de", "Wir gehen zum | Essen.", "Wir gehen zum Essen."),
        ("pt-BR", "Eu eu tenho, ahn, um gato.", "Eu tenho um gato."),
        ("fr", "Euh, nous nous sommes vus.", "Nous nous sommes vus."),
        ("sv", "Um, er er.", "Um, er er."),
    ],
)
def test_each_language_has_its_own_hesitations(language, spoken, expected):
    assert written(spoken, language) == expected
