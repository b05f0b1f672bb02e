"""From words to tags, to a Lark tree, to clauses."""
