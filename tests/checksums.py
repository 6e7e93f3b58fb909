"""Checksums of seeded batches. Each hashes what happened as text, so the records' layout plays no part."""

import hashlib
import os
import subprocess
import sys
from dataclasses import replace

from every_game import GAMES
from support import job_for, rows_of

from playtest.reports.tokyo.buy_or_pass import BUY_OR_PASS
from playtest.simulator.batch.frames import rows_frame
from playtest.simulator.monkey.match import MATCH_KERNEL

BATCHES = {  # games, the game, its strategies and its options
    "monkey-reference": (20_000, "monkey", "random greedy", {}),
    "monkey-planner": (20_000, "monkey", "planner", {"players": 4}),
    "monkey-no-draws": (2000, "monkey", "planner", {"draw": 0, "lead_bombs": False}),
    "monkey-expert": (100, "monkey", "expert planner", {"players": 3}),
    "monkey-master": (2000, "monkey", "master planner", {"players": 3}),
    "tokyo-no-cards": (20_000, "tokyo", "brawler random", {"players": 2, "cards": False}),
    "tokyo-balanced": (20_000, "tokyo", "balanced", {"players": 5}),
    "tokyo-expert": (1000, "tokyo", "expert balanced", {"players": 3}),
    "tokyo-master": (200, "tokyo", "master master balanced", {"players": 5}),
    "pig": (20_000, "pig", "cautious random", {}),
}


def games_played(count, game, strategies, options):
    job = job_for(GAMES[game], *strategies.split(), fixed_seats=False, **options)
    return rows_frame(job, rows_of(job, count)).to_csv(lineterminator="\n")


def card_offers():
    """A line for each card's first affordable offer in each game, and what passing would have led to."""
    job = replace(job_for("tokyo", "balanced", players=3), watcher=BUY_OR_PASS)
    facts = ("seat", "late", "picked", "passing")
    return "\n".join(
        f"{game} {card.id} {[int(offer[fact]) for fact in facts]}"
        for game, offers in enumerate(rows_of(job, 1000)["notes"]["offers"])
        for card, offer in zip(job.rules.deck, offers, strict=False)
        if offer["made"]
    )


def matches():
    job = replace(job_for("monkey", "planner", "greedy", players=3), kernel=MATCH_KERNEL)
    seats = job.rules.players
    return "\n".join(
        f"{int(row['games'])} {bool(row['finished'])} {row['chips'][:seats].tolist()} {row['starts'][:seats].tolist()}"
        for row in rows_of(job, 1000)
    )


def checksums(**environment):
    """The text of checksums.txt, from a fresh process with these variables set and, as for users, no bounds checks."""
    environment = {**os.environ, "NUMBA_BOUNDSCHECK": "0", **environment}
    return subprocess.check_output([sys.executable, __file__], env=environment, encoding="utf-8")


if __name__ == "__main__":
    texts = {name: games_played(*batch) for name, batch in BATCHES.items()}
    for name, text in {**texts, "tokyo-card-offers": card_offers(), "monkey-matches": matches()}.items():
        print(name, hashlib.sha256(text.encode()).hexdigest()[:16])
