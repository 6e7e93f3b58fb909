"""A value network that learns any game by self-play.

`features` declares the inputs, `network` evaluates a position, and `trained` holds the weights. `samples` turns games
into TD(lambda) targets, `learner` fits them by RMSProp with momentum, and `training` runs both around a replay buffer.
`trainers` finds the network for some rules, and calls on `auto_training` if there is none yet.
"""
