"""Exact answers for small games with chance and hidden information.

A source (walk.py for a Game, efg.py or openspiel.py) is flattened into a Tree, a method yields
strategies for it, and sequences.py measures how far each is from an equilibrium. report.py puts
those together.
"""
