"""Other ways in which King of Tokyo is played, and where each comes from."""

from playtest.reports.studies.catalogue import Ruling

_MISREADING = "a misreading"

RULINGS = {
    "rolls": Ruling({3: "You may roll three times in all.", 4: "You may roll four times in all."}, _MISREADING),
    "enter_points": Ruling({1: "Entering Tokyo scores 1 point.", 0: "Entering Tokyo scores nothing."}, _MISREADING),
    "hold_points": Ruling(
        {2: "Starting a turn in Tokyo scores 2 points.", 0: "Starting a turn in Tokyo scores nothing."}, _MISREADING
    ),
    "bay": Ruling({True: "Tokyo Bay opens with five monsters.", False: "Tokyo Bay is never used."}, _MISREADING),
    "energy_bank": Ruling({"unlimited": "Energy never runs out.", 50: "Energy stops at the box's 50 cubes."}),
    "enter": Ruling(
        {"always": "An empty Tokyo must be entered.", "on_smash": "Entering Tokyo takes a smash."}, "another edition"
    ),
    "two_player_variant": Ruling(
        {False: "With two players, Tokyo gives points.", True: "With two players, Tokyo gives energy, not points."},
        "a printed variant",
    ),
}
RULING_SETS: dict[str, dict[str, object]] = {
    "You score nothing for entering Tokyo or for staying there.": {"enter_points": 0, "hold_points": 0},
    "Tokyo scores nothing, entering it takes a smash, and you may roll four times.": {
        "enter_points": 0,
        "hold_points": 0,
        "rolls": 4,
        "enter": "on_smash",
    },
}
