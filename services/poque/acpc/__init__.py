"""A stand-in for the dealer of the Annual Computer Poker Competition, which seats its agents in a league."""
