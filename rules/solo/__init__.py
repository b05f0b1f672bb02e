"""What a GM would supply: answers, surprises and opposition, in any system."""
