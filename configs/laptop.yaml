# The default: a pattern network that learns in minutes on a few CPU cores.
# Its values are the defaults of every key, which `sparring config` prints.
