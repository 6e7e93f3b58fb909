"""Simple plans: for each question, an order of preference with a few counts and conditions.

A plan is a decision list. `examples` watches the master, `imitation` finds the short list that agrees with it most, and
`racing` improves that by play. `following` is the bot that plays by a plan, and `planner` keeps what was found.
"""
