"""Questions, answers, offers and corrections."""
