"""The sentences that Versatile Monkey's rule sheet lacks."""

from playtest.reports.studies.catalogue import Ruling

RULINGS = {
    "passing": Ruling({"free": "You may pass even if you can answer.", "forced": "You must answer if you can."}),
    "reenter": Ruling({True: "After passing, you may still answer later.", False: "A pass ends your round."}),
    "lead_bombs": Ruling({True: "Bombs may be led.", False: "Bombs may not be led."}),
    "beats_bombs": Ruling(
        {"nothing": "Nothing answers bombs.", "meld": "A longer meld answers bombs.", "bombs": "Bombs answer bombs."}
    ),
    "monkeys_alone": Ruling(
        {False: "Monkeys need another tile with them.", True: "Two monkeys are a play by themselves."}
    ),
    "wrap": Ruling(
        {False: "The lowest rank does not answer the highest.", True: "The lowest rank answers the highest."}
    ),
    "empty_pile": Ruling(
        {
            "play_on": "When the pile runs out, nobody draws.",
            "reshuffle": "When the pile runs out, shuffle the played tiles.",
        }
    ),
}
