"""The counterfeit coin: one of twelve is heavy or light, and a balance is to find it."""

from itertools import combinations

import cpmind

COINS = "ABCDEFGHIJKL"


def tilt(secret: str, weighing: str) -> str:
    (coin, fault), (left, right) = secret.split(), weighing.split(" v ")
    if coin not in left + right:
        return "level"
    return "left" if (coin in left) == (fault == "heavy") else "right"


secrets = [f"{coin} {fault}" for coin in COINS for fault in ("heavy", "light")]
weighings = [
    f"{''.join(left)} v {''.join(right)}"
    for size in range(1, len(COINS) // 2 + 1)
    for left in combinations(COINS, size)
    for right in combinations([coin for coin in COINS if coin not in left], size)
    if left < right
]
game = cpmind.Game.from_answers(secrets, weighings, tilt)

print(cpmind.evaluate(game))
