"""Learned bots: what they all share, and the value network of the games that ship one.

`trainers` finds a bot's network for some rules, `evaluation` sets it against another bot, and `checking` says whether
it deserves to be called the best. A designer's game has its own network and trainer, in `strategies/tabletop`.

For the rest, `features` declares the inputs, `network` evaluates a position, and `trained` holds the weights. `samples`
turns games into TD(lambda) targets, `learner` fits them by RMSProp with momentum, and `training` runs both around a
replay buffer. `shipped` is their trainer, which calls on `auto_training` for rules that are new.
"""
