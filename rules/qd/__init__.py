"""Quick & Dirty, 2nd edition, by sparkletwist."""
