# The default, by its game's name as the other games' presets are.
preset: laptop
