"""From a request to experiments, and from their games to rows. Nothing here knows which question is being asked."""
