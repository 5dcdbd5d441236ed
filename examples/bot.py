"""A Crazy Eights bot: reads one state a line, and writes a move whenever it is its turn.

parlor arena eights "cmd:python3 examples/bot.py" random
"""

import json
import sys


def choose(legal: list[str], hand: list[str]) -> str:
    """Keeps its eights, and leaves the pile in the suit that it holds most of."""
    plays = [move for move in legal if move not in ("draw", "pass")]
    plain = [move for move in plays if not move.startswith("8")]
    # The last letter of a move is the suit to follow after it: C for both QC and 8H:C.
    return max(plain or plays or legal, key=lambda move: sum(card[-1] == move[-1] for card in hand))


for line in sys.stdin:
    state = json.loads(line)
    if state["legal"]:
        print(choose(state["legal"], state["view"]["hand"]), flush=True)
