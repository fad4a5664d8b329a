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
    MISPLACED: "y 1 🟨 🟦 🟡 💛 yellow",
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

ROW_LABELS = (
    "guess|clue|hint|row|turn|try|attempt|round|move|step|code|number|line|no|my|your|i|in|for"
    "|first|second|third|fourth|fifth|sixth|last|next|then|guessed|tried|played|entered|was|is"
    "|please|enter|make|a|the|and|so|you|of|word|input|finally|with|game|puzzle|level|day|part"
)
SCORE_LABELS = (
    "score|scores|scored|result|feedback|hint|clue|answer|response|reply|and|got|gets|gives|gave"
    "|me|has|had|have|you|i|contains|returned|entry denied|output|evaluation"
)
HEDGES = (
    "not|never|least|most|more|less|fewer|than|or|maybe|perhaps|possibly|probably|about|if|unless"
    "|except|would|should|could|might|example|e\\.g|suppose|ignore|correction|without|\\w+n't|\\w+n’t"
)
"""A row with one of these around it may not mean what it says."""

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

FALSEHOOD = (
    "lies?|lying|lied|liar|untrue|fake|bogus|decoy|red herring|misleading|unreliable|cheat(?:s|ed)?"
    "|mistaken?|mistakes|typos?|mis-?(?:scored|counted|marked)"
    "|mensonges?|faux|fausse|falsch|fals[ao]"
)
RELATIONS = (
    "sums?|adds?|added|product|odd|even|prime|divisible|multiple|greater|larger|bigger|smaller"
    "|largest|smallest|higher|lower|highest|lowest|ascending|descending|increasing|decreasing"
    "|consecutive|adjacent|palindrome|twice|repeats?|repeated|repetitions?|duplicates?|distinct"
    "|unique|false|(?:starts?|begins?|ends?) (?:with|in)|must|cannot|doubles?|dupes?|differs?"
    "|blanks?|backwards|reversed?|square|cube|divides|next to|(?:under|over|below|above) \\d+"
    f"|{FALSEHOOD}"
)
"""A sentence with one of these may constrain the secret or the rows."""
FOREIGN_RULES = (
    r"\b(?:chiffres|ziffern?|d[ií]gitos|cifr[ae]s?|цифр\w*"
    r"|somme|summe|suma|сумма|doppelt|doublons?)\b"
    "|之和|总和|總和|相加|奇数|偶数|奇數|偶數|大于|小于|假|谎|謊|合計|嘘|重複|중복|거짓"
)
"""So may one with these, in a language whose rules are not read."""
VERBS = (
    "is|isn't|are|was|has|have|contains?|includes?|uses?|used|appears?|equals?|comes?|can|may|not?"
)
SMALL_TALK = (
    "a|an|the|this|that|these|it|its|it's|is|are|has|have|there|with|and|but|of|in|to|for|my|your"
    "|you|i|we|can|find|guess|crack|solve|use|what|which|note|rules?|hints?|clues?|remember|beware"
    "|careful|also|all|each|exactly|only|just|however|secret|hidden|numeric|lock|safe|puzzle|game"
    "|mastermind|bulls|cows|uses|using|used|consists|made|up|contains|here|below|following|from"
    "|given|row|turn|try|so|then|was|i'm|played|tried|guessed"
    f"|open|opens|every|correct|right|be|warning|unfortunately|know|ps|{SECRETS}|number"
)
"""Words that may stand beside a rule without changing it."""
COUNTERS = (
    "guess|guesses|try|tries|attempts?|turns?|rounds?|moves?|rows?|clues?|hints?|candidates?"
    "|possibilities|codes|words|solutions?|left|remaining|seconds?|minutes?|points?|steps?"
)
"""A number beside one of these is about the play, and not about the secret."""
USUAL_SCORE = r"[0-9]{1,2}[Aa][0-9]{1,2}[Bb]"
