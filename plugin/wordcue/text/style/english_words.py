"""The English words that say what kind of number stands beside them."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MONTHS = _words("january february march april may june july august september october november december")
DAY_PARTS = _words("morning afternoon evening night tonight tomorrow o'clock eastern central pacific sharp")
TIME_UNITS = _words("seconds minutes hours days weeks months years times")
# In the singular, these make the number before them an adjective: "two twenty dollar bills".
MEASURES = _words("second minute hour day week month year dollar euro pound cent foot inch mile yard page piece man")
SYMBOLS = _words("km kg cm mm ml mg kb mb gb tb hz khz mhz ghz kw mw gw kwh mph rpm fps db lb lbs oz ft")
COUNTED = TIME_UNITS | _words(
    """people men women children feet percent dollars euros pounds cents bucks miles kilometers kilometres meters
    metres thousand million billion trillion basis"""
)
# A small number beside one of these keeps the digit that the model gave it.
ARITHMETIC = _words("plus minus times over equals divided squared cubed x by")
MONEY = _words(
    """cost costs costing price priced prices pay pays paid paying spend spends spent worth bill fee fees fine fined
    salary rent earn earns earned charge charged budget cheap expensive sterling pence euro euros dollars sell sold"""
)
PRICING = _words("cost costs costing price pay pays paid paying charge charges charged spend spent")
BEFORE_PRICE = _words("me you him her us them only just about like is was")
WEIGHT = _words("weigh weighs weighed weighing weight lose lost gain gained heavy heavier lighter ounces kilos")
TELEPHONE = _words("phone telephone call dial number fax text reach mobile cell")
REFERENCES = _words("account card code extension flight order pin reference room serial zip")
TIMED = _words("ad break clip commercial delay mark pause rule spot timer video window")  # "a thirty second ad"
POINTING = _words("this that some which the one any a my your his her our their good whole main")  # "at this point"
VAGUE = _words("few couple several half of many every per some")  # "a few hundred", "half a million"
_NOT_PLURAL = _words("was as has its does besides results earnings sales")


def is_counted(word: str) -> bool:
    """Whether a number before this word says how many."""
    is_plural = word.endswith("s") and not word.endswith(("'s", "ss", "is", "us")) and word not in _NOT_PLURAL
    return is_plural or word in COUNTED or word in SYMBOLS
