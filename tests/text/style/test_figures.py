import random

import pytest
from unicode_rbnf import FormatPurpose, RbnfEngine

from tests.text.style.said import said, written
from wordcue.text.style import restyle

ENGLISH = """
another four thousand dollars in twenty nineteen. > another $4,000 in 2019.
at three dollars and seventy five cents each > at $3.75 each
a dollar fifty, a five dollar bill > $1.50, a $5 bill
two and a half million dollars > $2.5 million
the bill was twelve hundred Euros, or nine hundred and eighty pounds > the bill was €1,200, or £980
it weighs two hundred pounds > it weighs 200 pounds
up fifteen point one percent, or point five percent > up 15.1%, or 0.5%
two to three percent > 2 to 3%
a sixty forty split, fifty fifty, thirty forty people > a 60-40 split, 50-50, 30, 40 people
between two and three hundred people, five or six thousand > between 200 and 300 people, 5,000 or 6,000
twenty to thirty thousand dollars, five to ten dollars > $20,000 to $30,000, $5 to $10
from three to five million dollars, up by five to ten dollars > from $3 to $5 million, up by 5 to $10
from one to ten thousand, fifty to one hundred > from one to 10,000, 50 to 100
at ten thirty AM on march third. > at 10:30 a.m. on March 3rd.
It's twelve oh five. Come at seven fifteen. > It's 12:05. Come at 7:15.
July fourth seventeen seventy six > July 4th, 1776
June thirty twenty twenty, or March twenty twenty > June 30, 2020, or March 2020
the third of May, her twenty-first birthday > the 3rd of May, her 21st birthday
in nineteen oh five, the nineteen eighties, the year two thousand > in 1905, the 1980s, the year 2000
in two thousand five, two thousand and five people > in 2005, 2,005 people
between two hundred and three hundred > between 200 and 300
down four fifty basis points > down 450 basis points
two twenty dollar bills, three ten-year bonds > two $20 bills, three 10-year bonds
ten fifteen minutes, five ten minutes > 10, 15 minutes, five, 10 minutes
a twenty-five-year-old, a thirty second ad > a 25-year-old, a 30 second ad
call one eight hundred five five five one two one two > call 1-800-555-1212
it's five five five, one two three, four five six seven. > it's 555-123-4567.
it's 715 | 139 | 0787. > it's 715-139-0787.
room four oh two > room 402
COVID nineteen, Covid 19 and covid-19's toll > COVID-19, COVID-19 and COVID-19's toll
MS-13, or MS thirteen, in Q three twenty twenty > MS-13, or MS-13, in Q3 2020
twenty twenty's results > 2020's results
the two thousand eight crisis, the two thousand twelve Olympics > the 2008 crisis, the 2012 Olympics
oh point five, or point two five inches > 0.5, or 0.25 inches
"""
# As one model writes it, and as another does.
SAME = """
I have 3 dogs, a 5-star hotel > I have three dogs, a five-star hotel
5 percent of 4000 people > five percent of four thousand people
$4000 in the 3rd quarter > four thousand dollars in the third quarter
5 million dollars, $6 million > five million dollars, six million dollars
at 10.30 am or 5pm today > at ten thirty a m or five PM today
"""
KEPT = """
One of them took a second in the third quarter.
Half a million dollars, a few hundred people, a million dollar idea.
At one point two men came. Which one am I?
In May two people died. They march first.
Two and a half years, one-third, a tenth of it.
Bits are 0 and 1, on page 3 of 12.
It costs nine ninety-nine a month, and I paid only twelve fifty.
Ten, nine, eight. Eight, nine, ten.
One two three go. Oh oh oh no.
We saw Ocean's Eleven on Windows 7, and 2 plus 2 is 4, by 5 km, in 90210.
"""
OTHERS = """
de > um drei Komma fünf Prozent, im Jahr zweitausendneunzehn > um 3,5_%, im Jahr 2019
de > zwei Komma fünf Millionen und hunderttausend Leute > 2,5 Millionen und 100.000 Leute
de > ein Hund, eine Million, tausend Dank, am 3. Mai > ein Hund, eine Million, tausend Dank, am 3. Mai
de > zwei bis drei Prozent > 2 bis 3_%
de > er hat 3 Hunde und 5 Prozent > er hat drei Hunde und 5_%
fr > quatre-vingt-dix-neuf pour cent, vingt-cinq mille euros > 99_%, 25_000 euros
fr > un logement neuf, le trois mars, trois virgule cinq > un logement neuf, le 3 mars, 3,5
es > tres coma cinco por ciento, veintiún años, cien personas > 3,5_%, 21 años, 100 personas
pt > um homem, um por cento, dois mil e dezenove > um homem, 1%, 2019
it > tu sei qui, i venti forti, venti persone, dieci per cento > tu sei qui, i venti forti, 20 persone, 10%
fr > trois milliards deux cents millions, deux ou trois cents personnes > 3_200_000_000, 200 ou 300 personnes
de > zwei bis dreitausend Euro, neunzehn vierundachtzig > 2000 bis 3000 Euro, 1984
es > tres con cinco por ciento, de veinte a treinta mil > 3,5_%, de 20_000 a 30_000
it > l'ottanta per cento, dell'undici maggio, l'uno, l'8 per cento > l'80%, dell'11 maggio, l'uno, l'8%
nl > twintig dertig mensen in twintig dertig > 20, 30 mensen in 2030
nl > drie komma vijf procent in negentien vierentachtig > 3,5% in 1984
"""


def rows(table):
    return [line.split(" > ") for line in table.strip().splitlines()]


@pytest.mark.parametrize(("spoken", "expected"), rows(ENGLISH))
def test_english(spoken, expected):
    assert written(spoken) == expected


@pytest.mark.parametrize(("in_digits", "in_words"), rows(SAME))
def test_it_makes_no_difference_how_the_model_wrote_it(in_digits, in_words):
    assert written(in_digits) == written(in_words)


@pytest.mark.parametrize("text", KEPT.strip().splitlines())
def test_what_is_no_figure_stays(text):
    assert written(text) == text


@pytest.mark.parametrize(("language", "spoken", "expected"), rows(OTHERS))
def test_other_languages_have_their_own_conventions(language, spoken, expected):
    assert written(spoken, language) == expected


def test_a_figure_is_one_word_with_the_time_of_all_its_words():
    words = said("about twenty five million dollars, then")
    _, figure, _ = restyle(words, "en")
    assert (figure.text, figure.start_ms, figure.end_ms) == ("$25 million,", words[1].start_ms, words[4].end_ms)


def test_terms_come_out_as_the_glossary_has_them():
    glossary = ("Covid-19", "GPT-4", "Twenty One Pilots", "7-Eleven")
    text = "Twenty One Pilots had COVID nineteen at seven eleven, says GPT four. Not GPT four point five."
    expected = "Twenty One Pilots had Covid-19 at 7-Eleven, says GPT-4. Not GPT 4.5."
    assert written(text, glossary=glossary) == expected


@pytest.mark.parametrize("language", ["en", "de", "fr", "es", "pt", "it", "nl"])
def test_numbers_that_another_library_spells_are_read_back(language):
    speller, chance = RbnfEngine.for_language(language), random.Random(1)
    for value in [chance.randrange(101, 10 ** chance.randint(3, 6)) for _ in range(100)]:
        spelt = speller.format_number(value, FormatPurpose.CARDINAL).text.replace("\u00ad", "")
        assert "".join(filter(str.isalnum, written(spelt, language))) == str(value), spelt
