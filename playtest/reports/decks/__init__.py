"""The deck workshop: card values, prices, pairs, and two decks compared. It knows a game by what that declares."""
