"""The commands that change something: strategies, rules or weights."""
