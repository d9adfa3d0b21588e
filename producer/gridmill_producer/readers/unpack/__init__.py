"""What comes before the formats: compression, archives, and streams that can be looked into."""
