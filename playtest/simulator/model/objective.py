"""What a game is played for. Every game ends in a payoff for each seat, and its objective says how to read them."""

from dataclasses import dataclass

Side = tuple[int, ...]
"""A side is the seats that win or lose together: one player, a team, or the whole table."""


@dataclass(frozen=True)
class Objective:
    """By default every player is out to win alone. The winner's payoff is then 1, and everyone else's is 0."""

    teams: tuple[int, ...] = ()
    """This holds each seat's team, if players win together. A co-operative game has one team."""
    unit: str = ""
    """A game that is played for payouts, and not to win, names them here. Its rows then have each seat's `score`."""
    most_paid: int = 0
    """No seat wins or loses more than this in one game. A payoff of 0 to 1 spans that range, so 0.5 breaks even."""
    can_be_shared: bool = False
    """Several seats may win one game. Its rows then say who `won`, and the winning sides get equal payoffs."""

    def sides(self, players: int) -> list[Side]:
        teams = self.teams[:players] or range(players)
        return [tuple(seat for seat in range(players) if teams[seat] == team) for team in sorted(set(teams))]

    def even_payoff(self, players: int) -> float:
        """Return the payoff that parts those who did well in a game from those who did badly."""
        return 0.5 if self.is_cooperative or self.is_for_payouts else 1 / len(self.sides(players))

    @property
    def is_cooperative(self) -> bool:
        return len(set(self.teams)) == 1

    @property
    def is_for_payouts(self) -> bool:
        return bool(self.unit)

    @property
    def payoff_span(self) -> int:
        """A change of payoff, multiplied by this, is a change in wins or in shares of the most that can be paid.

        A payoff of 0 to 1 runs from losing the most to winning it, which is twice the most.
        """
        return 2 if self.is_for_payouts else 1

    @property
    def side_noun(self) -> str:
        if self.is_cooperative:
            return "table"
        return "team" if self.teams else "player"
