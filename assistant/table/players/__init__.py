"""Players at their own screens: their lines, their requests, and the GM's orders about both."""
