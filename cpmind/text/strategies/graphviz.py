"""A strategy as a Graphviz drawing: a box for each guess, and an arrow for each answer."""

from cpmind.certificate.model import Certificate
from cpmind.space.space import space_of
from cpmind.support import Budget
from cpmind.text.strategies.plans import Mark, Plan, Situation, too_large, unfold

MAX_BOXES = 20_000
_NOTES = {Mark.REPEAT: " (repeat)", Mark.CUT: " ...", Mark.IN_TURN: " (then the others)"}


def format_graphviz(certificate: Certificate, budget: Budget, levels: int | None = None) -> str:
    """Draw a valid strategy, or its first `levels` guesses."""
    game, space = certificate.game, space_of(certificate.game)
    title = f"{game}, ending {certificate.ending}: at most {certificate.depth} guesses"
    for clue in certificate.start.clues:
        title += f"\nafter {game.text(clue.guess)} {game.scoring.text(clue.score)}"
    lines = [
        "digraph strategy {",
        f"  graph [label={_quoted(title)}, labelloc=t, rankdir=LR];",
        "  node [shape=box];",
    ]
    boxes: dict[Plan | None, int] = {}

    def draw(situation: Situation) -> int:
        size, plan = situation
        if plan is None or plan in boxes:
            return boxes[plan]
        if len(boxes) == MAX_BOXES:
            raise too_large(MAX_BOXES)
        boxes[plan] = box = len(boxes)
        label = f"{game.text(space.code(plan.guess))}{_NOTES.get(plan.mark, '')}\n{size:,} left"
        lines.append(f"  n{box} [label={_quoted(label)}];")
        for score, following in plan.situations.items():
            if following.plan is not None:
                answer = _quoted(game.scoring.text(score))
                lines.append(f"  n{box} -> n{draw(following)} [label={answer}];")
        return box

    if (start := unfold(certificate, budget, levels, MAX_BOXES, every_answer=False)).plan:
        draw(start)
    return "\n".join([*lines, "}\n"])


def _quoted(text: str) -> str:
    escapes = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "&": "&amp;"}
    return f'"{text.translate(str.maketrans(escapes))}"'
