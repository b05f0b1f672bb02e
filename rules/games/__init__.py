"""Games that are written down as data, and the one system that plays them all."""
