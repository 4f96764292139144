"""Models that learn words from situations."""
