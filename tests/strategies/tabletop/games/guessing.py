"""Ways of hiding a card or showing it. In each, the first player then names a rank, and wins if that is right."""

from playtest.tabletop import (
    Announced,
    Game,
    Hidden,
    Pile,
    Private,
    choose,
    choose_together,
    move,
    option,
    reveal,
    tie,
    win,
)

CASES = ["ends", "secret", "random", "together", "waiting", "put_back", "passed", "kept", "traitor", "hint", "void"]
game = Game("guessing", players=3, options={"case": option("ends", words=CASES)})
game.cards("guessing.csv", rank=int)


@game.state
class State:
    deck: Hidden[Pile]
    hand: Private[Pile]
    laid: Private[Pile]
    table: Pile
    hidden_rank: int
    is_traitor: Private[bool]
    is_high: Announced[bool]


def name_it(s, card):
    rank = choose(s, 0, "name", [1, 2, 3, 4])
    reveal(s, card)
    win(s, 0 if card.rank == rank else 1)


def hide_it_at_one_end(s):
    s.deck.draw_to(s.table)
    card, rank = s.table.top, s.table.top.rank
    if choose(s, 1, "hide it", ["top", "bottom"], secret=True) == "top":
        move(card, s.deck)
    else:
        s.deck.put_under(card)
    s.hidden_rank = rank


def find_it(s):
    card = s.deck[-1 if choose(s, 0, "look at", ["top", "bottom"]) == "top" else 0]
    reveal(s, card)
    win(s, 0 if card.rank == s.hidden_rank else 1)


def lay_one_of_two_known_cards(s, case):
    s.deck.draw_to(s.hand[1], 2)
    s.deck.draw_to(s.hand[2], 2)
    s.hand[1].move_all_to(s.table)
    s.table.move_all_to(s.hand[1])
    if case == "waiting":
        name_it(s, choose(s, 1, "lay", s.hand[1]))
    if case == "secret":
        move(choose(s, 1, "lay", s.hand[1], secret=True), s.laid[1])
    elif case == "random":
        move(s.hand[1].random_card(), s.laid[1])
    else:
        move(s.hand[2].top, s.hand[0])
        move(choose_together(s, "lay", s.hand)[1], s.laid[1])
    name_it(s, s.hand[1].top)


def play_beside_a_known_card(s):
    """The second player is given a card and draws one, and plays either. If that is the new one, the other is known."""
    s.deck.draw_to(s.hand[0])
    given = s.hand[0].top
    move(given, s.hand[1])
    s.deck.draw_to(s.hand[1])
    move(choose(s, 1, "play", s.hand[1]), s.table)
    if s.table.top == given:
        tie(s)
    name_it(s, s.hand[1].top)


def find_the_traitor(s):
    """A faithful first player may bet that the others differ, which they must, or that they are alike."""
    if s.turn == 1:
        s.is_traitor[s.deck.top.rank % 3] = True
    elif s.is_traitor[0]:
        tie(s)
    else:
        differ = choose(s, 0, "do they differ")
        win(s, 0 if differ == (s.is_traitor[1] != s.is_traitor[2]) else 1)


def follow_low_if_you_can(s):
    s.deck.draw_to(s.hand[1], 2)
    low = [card for card in s.hand[1] if card.rank <= 2]
    move(choose(s, 1, "follow", low if low else list(s.hand[1])), s.table)
    if s.table.top.rank <= 2:
        tie(s)
    name_it(s, s.hand[1].top)


@game.set_up
def set_up(s):
    s.deck.shuffle()


@game.turn
def turn(s, me):
    match s.rules.case:
        case "ends" if s.turn == 1:
            hide_it_at_one_end(s)
        case "ends":
            find_it(s)
        case "put_back":
            s.deck.draw_to(s.hand[0], 2)
            move(choose(s, 0, "put back", s.hand[0]), s.deck)
            name_it(s, s.deck.top)
        case "passed":
            s.deck.draw_to(s.hand[0])
            s.hand[0].move_all_to(s.hand[1])
            name_it(s, s.hand[1].top)
        case "kept":
            play_beside_a_known_card(s)
        case "traitor":
            find_the_traitor(s)
        case "hint":
            s.deck.draw_to(s.hand[1])
            s.is_high = s.hand[1].top.rank > 2
            name_it(s, s.hand[1].top)
        case "void":
            follow_low_if_you_can(s)
        case _:
            lay_one_of_two_known_cards(s, s.rules.case)
