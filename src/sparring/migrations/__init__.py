"""Reads what earlier releases stored. Nothing else knows how their files differed."""
