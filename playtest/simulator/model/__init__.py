"""What a game declares: its options, rules, decisions and records. Nothing here plays."""
