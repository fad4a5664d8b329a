"""Every word and mark that the reader knows. Most new notations are one more entry here."""

from enum import StrEnum


class Meaning(StrEnum):
    """What a number, a word or a mark of a score counts."""

    EXACT = "exact"
    MISPLACED = "misplaced"
    TOTAL = "total"
    ABSENT = "absent"


EXACT, MISPLACED, TOTAL, ABSENT = Meaning
OPPOSITE = {EXACT: MISPLACED, MISPLACED: EXACT, TOTAL: EXACT}
"""What the other half of a score counts."""

# The two halves of a score, by their names: (exact, misplaced).
HALVES = (
    ("a", ""),  # its other half, B, is also bull, black, ball and blow: see prose.py
    ("bull bulls 🐂", "cow cows c 🐄"),
    ("black blacks", "white whites w"),
    ("red reds r", "white whites w"),
    ("hit hits h ヒット", "blow blows miss misses ブロー"),
    ("strike strikes s 스트라이크", "ball balls 볼"),
    ("fermi fermis", "pico picos"),
    ("eat e", "bite"),
    ("exact exacts", "misplaced partial partials near elsewhere"),
    ("schwarz schwarze", "weiss weisse"),
    ("noir noirs", "blanc blancs"),
    ("negro negros negra negras", "blanco blancos blanca blancas"),
    ("бык быка быки быков б", "корова коровы коров к"),
    ("+", "-"),
    ("● ⚫ ⬛ ■ 🔴", "○ ◯ ⚪ ⬜ □"),
)
LONE_COUNTS = {"likeness": EXACT, "absent": ABSENT, "total totals common jot jots": TOTAL}
"""Names with no partner. One that counts the exact pegs leaves the misplaced ones unknown."""
LETTER_MARKS = "bcrw"
"""Letters that may be written once a key peg, as in BWW."""
EMPTY_HOLES = "._·"
TILES = {
    EXACT: "g 2 🟩 🟧 🟢 💚 green",
    MISPLACED: "y 1 🟨 🟦 🟪 🟡 💛 yellow",
    ABSENT: "- . _ · b x w 0 ⬛ ⬜ ◼ ◻ ◾ ◽ ⚫ ⚪ 🖤 🤍 grey gray black white",
}
"""The marks of a game that has one for each peg."""
NOTHING = (
    "bagels?|nothing|none|nil|zero|out|아웃|낫싱|no (?:pegs|marks|match|matches)"
    "|(?:所有|[三四]个)?(?:数字|數字|号码|號碼)?(?:全部|全|都)+(?:不正确|不正確|不对|不對|错误|错|錯)"
)
WIN = "(?:you )?(?:win|won)|solved|correct|all correct|exact match"

_NUMERALS = "zero one two three four five six seven eight nine ten eleven twelve"
NUMBERS = {
    **{numeral: number for number, numeral in enumerate(_NUMERALS.split())},
    **{numeral: number for number, numeral in enumerate("一二三四五", 1)},
    **dict.fromkeys(("both", "两", "兩"), 2),
    **dict.fromkeys(("single", "another"), 1),
}

NOUNS = "number|numbers|digit|digits|color|colors|colour|colours|letter|letters|symbol|symbols"
SECRETS = "secret code|code|secret|solution|answer|combination|password|passcode|word|key|pin"

# Prose, as one letter a phrase. prose.py says what a string of these letters means.
PROSE = {
    "0": "no|none|nothing|neither|no one|not one|没有一个|沒有一個|没有|沒有",
    "A": "all|every|everything|each",
    "O": "other|others|other one|rest|remaining",
    "R": "right|correct|correctly|rightly|proper|properly|well|good|match|matches|matching"
    "|正确|正確|对|對",
    "I": "|".join(f"{way} the {it}" for way in ("in", "part of") for it in SECRETS.split("|"))
    + "|present|included",
    "W": "wrong|wrongly|incorrect|incorrectly|badly|bad|different|out of|improperly"
    "|不正确|不正確|不对|不對|错误|錯誤",
    "P": "place|places|placed|position|positions|positioned|spot|spots|location|locations|located"
    "|slot|slots|位置",
    "N": "not|isn't|aren't",
    ",": "but|only|of which|though|although|however|yet|但是|但|其中|只有",  # a part of the last
    "<": "of them|of these|of those",  # and so is the count before
    "=": "is|are|sits|sit|was|were|appear|appears|occur|occurs|exist|exists|stand|stands",
    "": f"{NOUNS}|and|also|the|in|its|it|it's|their|they|they're|at|on|of|own|with|there|just|peg"
    "|pegs|pin|pins|count|exactly|that|which|in a|value|values|how|many"
    "|个|個|号码|號碼|数字|數字|而且|并且|且|都|也|均|有",
}

_ROW_LABELS = (
    "guess|clue|hint|row|turn|try|attempt|round|move|step|code|number|line|my|your|i|in|for"
    "|first|second|third|fourth|fifth|sixth|last|next|then|guessed|tried|played|entered|was|is"
    "|please|enter|make|a|the|and|so|you|of|word|input|finally|with|game|puzzle|level|day|part"
)
SCORE_LABELS = (
    "score|scores|scored|result|feedback|hint|clue|answer|response|reply|and|got|gets|gives|gave"
    "|me|has|had|have|you|i|contains|returned|entry denied|output|evaluation"
)
LABELS = f"(?i){_ROW_LABELS}|{SCORE_LABELS}|entry|denied"

GUESS_COLUMNS = (
    "guess|guesses|code|combination|attempt|try|word|number|digits|tipp|essai|intento|猜测|猜測"
)
SCORE_COLUMNS = (
    "scores?|results?|feedbacks?|hints?|answers?|responses?|reply|marks|pattern|结果|結果"
)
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
