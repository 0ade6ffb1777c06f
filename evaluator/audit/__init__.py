"""The audit: how can this player be beaten?"""
