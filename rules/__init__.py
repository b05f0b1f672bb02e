"""Pure game rules: (state, action, dice) gives events, and (state, event) gives state."""
