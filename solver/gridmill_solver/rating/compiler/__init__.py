"""What lets the rater be plain Python that compiles quickly: parts, structs and vectors."""
