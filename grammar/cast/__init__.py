"""Who and what is in scope: names, pronouns, groups and traits."""
