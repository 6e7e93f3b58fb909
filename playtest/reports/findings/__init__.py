"""What is said: claims, sentences, sections, and commands to paste."""
