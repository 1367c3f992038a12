"""What an exercise author imports."""
