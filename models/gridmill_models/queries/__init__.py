"""Read `results` in bulk: selections, statistics, duplicates, and users' own SQL."""
