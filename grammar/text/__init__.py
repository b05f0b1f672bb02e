"""Words: cutting, inflection, typos, and what the lexicon says they mean."""
