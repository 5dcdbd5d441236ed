"""A client that plays one game against a built-in bot over a socket, and reconnects when the server goes away.

python3 examples/client.py NAME [HOST[:PORT]] [GAME]
"""

import json
import random
import socket
import sys
import time
from collections import deque
from typing import Any

Message = dict[str, Any]

RETRY_SECONDS = 0.5
# After these the same request may succeed later.
TRANSIENT = ("unavailable", "limit")
# These mean that the table has moved on, and that its next state is on the way.
OVERTAKEN = ("stale", "not_playing")


class Refused(Exception):
    def __init__(self, error: Message) -> None:
        super().__init__(error["message"])
        self.code: str = error["code"]


class Connection:
    """Sends one request at a time, and keeps the messages that come before its answer."""

    def __init__(self, sock: socket.socket) -> None:
        self.socket = sock
        self.lines = sock.makefile("rb")
        self.unread: deque[Message] = deque()
        self.last_id = 0
        self.lines.readline()  # The question for a name, which is for people.

    def ask(self, kind: str, **fields: object) -> Message:
        self.last_id += 1
        self.socket.sendall(json.dumps({"id": self.last_id, "type": kind, **fields}).encode() + b"\n")
        # Answers come in the order of the requests, so the next one is ours, also if its `id` is null.
        while (message := self.read())["type"] not in ("ok", "error"):
            self.unread.append(message)
        if message["type"] == "error":
            raise Refused(message)
        return message

    def next_message(self) -> Message:
        return self.unread.popleft() if self.unread else self.read()

    def read(self) -> Message:
        line = self.lines.readline()
        if not line.endswith(b"\n"):
            raise ConnectionError("the server closed the connection")
        message: Message = json.loads(line)
        return message


class Player:
    """What outlasts a connection: who we are, and where we sit."""

    def __init__(self, name: str, game: str) -> None:
        self.name, self.game = name, game
        self.token: str | None = None
        self.table: str | None = None

    def play(self, server: Connection) -> Message:
        """Returns the game's last state."""
        self.token = server.ask("hello", protocol=1, name=self.name, token=self.token, bot=True)["token"]
        if self.table is None:
            self.table = server.ask("create", game=self.game, bots=["greedy"])["table"]
            print(f"playing at {self.table}", file=sys.stderr)
        else:
            # `hello` brings back only unfinished tables, and ours may have ended meanwhile.
            server.ask("watch", table=self.table)
        answered = None
        while True:
            state = server.next_message()
            if state["type"] != "state" or state["table"] != self.table:
                continue
            if state["status"] == "over":
                return state
            if state["legal"] and state["seq"] != answered:
                answered = state["seq"]
                self.move(server, state)

    def move(self, server: Connection, state: Message) -> None:
        choices = [move for move in state["legal"] if move != "draw"] or state["legal"]
        try:
            server.ask("move", table=state["table"], seq=state["seq"], move=random.choice(choices))
        except Refused as refusal:
            if refusal.code not in OVERTAKEN:
                raise


def main(name: str, address: str = "localhost", game: str = "eights") -> None:
    host, _, port = address.partition(":")
    player = Player(name, game)
    while True:
        try:
            with socket.create_connection((host, int(port or 7788))) as sock:
                state = player.play(Connection(sock))
            break
        except (OSError, Refused) as error:
            if player.token is None or (isinstance(error, Refused) and error.code not in TRANSIENT):
                sys.exit(f"cannot play: {error}")
            print(f"{error}; connecting again", file=sys.stderr)
            time.sleep(RETRY_SECONDS)
    winners = [state["players"][seat]["name"] for seat in state["result"]["winners"]]
    print(f"won by {' and '.join(winners) or 'nobody'} ({state['result']['reason']})")


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
