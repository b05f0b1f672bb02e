"""Who may see what. Exports and recaps show only what a `View` gives them."""
