"""One tournament as a pure machine: no protobuf, Redis or clock, and chance only from a seed in its state.

It works in lockstep with its tables. Between hands it alone owns the seats and the chips; it orders a hand
and is told the result. So no player is ever in transit, and every rule is decided here.

An act is a function of one of these modules. It checks before it changes anything, so that a refusal leaves
the state as it was. `flow.step` applies an act and then whatever follows from it. Numbers such as 2.3 are
those of the rules in docs/tournament-rules.md.
"""
