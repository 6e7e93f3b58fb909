"""The sentences that Versatile Monkey's rule sheet lacks."""

from playtest.reports.studies.catalogue import Ruling

RULINGS = {
    "passing": Ruling({"free": "You may pass even if you can answer.", "forced": "You must answer if you can."}),
    "reenter": Ruling(
        {
            True: "After passing, you may still answer later in the round.",
            False: "After passing, you are out until the next round.",
        }
    ),
    "lead_bombs": Ruling({True: "You may open a round with a bomb.", False: "You may not open a round with a bomb."}),
    "beats_bombs": Ruling(
        {
            "nothing": "Nothing can be played on a bomb.",
            "meld": "Three or more of a kind can be played on a bomb.",
            "bombs": "A bomb can be played on a bomb.",
        }
    ),
    "monkeys_alone": Ruling(
        {False: "Monkeys need another tile with them.", True: "Two monkeys may be played by themselves."}
    ),
    "wrap": Ruling(
        {
            False: "The lowest number cannot be played on the highest.",
            True: "The lowest number can be played on the highest.",
        }
    ),
    "empty_pile": Ruling(
        {
            "play_on": "When the pile runs out, nobody draws.",
            "reshuffle": "When the pile runs out, the played tiles become a new pile.",
        }
    ),
}
