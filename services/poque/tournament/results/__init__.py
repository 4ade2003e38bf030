"""How tournaments came out, as lines that only grow, and what is folded from them."""
