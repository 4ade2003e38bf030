"""Each strategy is a module with a function `play`, from a turn to an action."""
