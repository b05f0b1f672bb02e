"""What the campaign remembers: searches, answers, recaps and briefings."""
