"""Other ways in which King of Tokyo is played, and where each comes from."""

from playtest.reports.studies.catalogue import Ruling

_MISREADING = "a misreading"

RULINGS = {
    "rolls": Ruling({3: "You roll up to three times.", 4: "You reroll up to three times."}, _MISREADING),
    "enter_points": Ruling({1: "Entering Tokyo scores 1.", 0: "Entering Tokyo scores nothing."}, _MISREADING),
    "hold_points": Ruling({2: "Holding Tokyo scores 2.", 0: "Holding Tokyo scores nothing."}, _MISREADING),
    "bay": Ruling({True: "Tokyo Bay opens with five monsters.", False: "Tokyo Bay is never used."}, _MISREADING),
    "energy_bank": Ruling({"unlimited": "Energy never runs out.", 50: "Energy stops at the box's 50 cubes."}),
    "enter": Ruling(
        {"always": "An empty Tokyo must be entered.", "on_smash": "Entering Tokyo takes a smash."}, "another edition"
    ),
    "two_player_variant": Ruling(
        {False: "In a duel, Tokyo pays points.", True: "In a duel, Tokyo pays energy, not points."}, "a printed variant"
    ),
}
RULING_SETS: dict[str, dict[str, object]] = {
    "Tokyo never scores.": {"enter_points": 0, "hold_points": 0},
    "Tokyo never scores, takes a smash, and you reroll three times.": {
        "enter_points": 0,
        "hold_points": 0,
        "rolls": 4,
        "enter": "on_smash",
    },
}
