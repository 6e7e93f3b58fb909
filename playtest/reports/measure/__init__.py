"""From games to estimates and claims. Nothing here knows which question is being asked."""
