"""The sounds between the words, and what is sung. Nothing here runs unless sounds are asked for."""
