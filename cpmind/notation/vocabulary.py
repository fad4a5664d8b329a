"""Every word and mark that the readers know. Most new notations are one more entry here."""

from enum import StrEnum


class Meaning(StrEnum):
    """What a number, a word or a mark of a score counts."""

    EXACT = "exact"
    MISPLACED = "misplaced"
    TOTAL = "total"
    ABSENT = "absent"


OPPOSITE = {
    Meaning.EXACT: Meaning.MISPLACED,
    Meaning.MISPLACED: Meaning.EXACT,
    Meaning.TOTAL: Meaning.EXACT,
}
"""What the other half of a score counts."""

# The two halves of a score, by their names: (exact, misplaced).
HALVES = (
    ("a", ""),  # its other half, B, is also bull, black, ball and blow: see scores.py
    ("bull bulls 🐂", "cow cows c 🐄"),
    ("black blacks", "white whites w"),
    ("red reds r", "white whites w"),
    ("hit hits h ヒット", "blow blows miss misses ブロー"),
    ("strike strikes s 스트라이크", "ball balls 볼"),
    ("fermi fermis", "pico picos"),
    ("eat e", "bite"),
    ("exact exacts", "misplaced partial partials near"),
    ("schwarz schwarze", "weiss weisse"),
    ("noir noirs", "blanc blancs"),
    ("negro negros negra negras", "blanco blancos blanca blancas"),
    ("бык быка быки быков б", "корова коровы коров к"),
    ("+", "-"),
    ("● ⚫ ⬛ ■ 🔴", "○ ◯ ⚪ ⬜ □"),
)
TOTALS = "total totals"
LETTER_MARKS = "bcrw"
"""Letters that may be written once a peg, as in BWW."""
EMPTY_HOLES = "._·"
"""Among marks, a hole with no peg in it."""
NOTHING = "bagel|bagels|nothing|none|nil|zero|out|아웃|no pegs|no marks|no match|no matches"
WIN = "win|won|solved|correct|all correct"

_NUMERALS = "zero one two three four five six seven eight nine ten"
NUMBERS = {
    **{numeral: number for number, numeral in enumerate(_NUMERALS.split())},
    **{numeral: number for number, numeral in enumerate("一二三四五", 1)},
    **dict.fromkeys(("both", "两", "兩"), 2),
    "single": 1,
}

NOUNS = "number|numbers|digit|digits|color|colors|colour|colours|letter|letters|symbol|symbols"

# Prose, as one letter a phrase. prose.py says what a string of these letters means.
PROSE = {
    "0": "no|none|nothing|neither|no one|not one|没有一个|沒有一個|没有|沒有",
    "A": "all|every|everything|each",
    "O": "other|others|other one|rest",
    "R": "right|correct|correctly|rightly|proper|properly|well|good|正确|正確",
    "W": "wrong|wrongly|incorrect|incorrectly|badly|bad|different|out of|不正确|不正確",
    "P": "place|places|placed|position|positions|positioned|spot|spots|location|locations|slot"
    "|slots|位置",
    "N": "not|isn't|aren't",
    ",": "but|only|of which|但是|但",  # the count that follows is a part of the last
    "<": "of them|of these|of those",  # and so is the count before
    "=": "is|are|sits|sit|was|were",
    "": f"{NOUNS}|and|also|the|in|its|it|it's|their|they|they're|at|on|of|own|with|there|just|peg"
    "|pegs|pin|pins|count|个|個|号码|號碼|数字|數字|而且|且",
}

ROW_LABELS = (
    "guess|clue|hint|row|turn|try|attempt|round|move|step|code|number|line|no\\.|my|your"
    "|first|second|third|fourth|fifth|sixth|last|next|then|i (?:guessed|tried|played)|was"
    "|(?:please )?(?:enter|make) (?:a|your)(?: next)? guess"
)
SCORE_LABELS = (
    "score|scores|scored|result|feedback|hint|answer|response|reply|(?:and )?got|gives|has"
    "|you (?:got|have|scored)"
)

GUESS_COLUMNS = (
    "guess|guesses|code|combination|attempt|try|number|digits|tipp|essai|intento|猜测|猜測"
)
SCORE_COLUMNS = "score|result|feedback|hint|answer|response|reply|marks|结果|結果"
GAME_COLUMNS = "(?:game|puzzle|player)(?: id| no| number| #)?"
PEG_COLUMNS = "peg|pos|position|place|slot|hole|digit|colou?r|guess|col|[pgdcx]|"
ROW_COLUMNS = (
    "#|n|no|nr|row|turn|round|move|step|try|attempt|id|index|line"
    "|(?:row|turn|guess) (?:no|number|#)|"
)

_COLOURS = (
    "red orange yellow green blue purple violet pink brown black white grey gray cyan magenta teal"
    " lime gold silver turquoise"
)
COLOURS = frozenset(_COLOURS.split())
