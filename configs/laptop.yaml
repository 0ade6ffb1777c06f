# The default: a pattern network that learns in minutes on a few CPU cores. A GPU gets a larger one.
# Its values are the defaults of every key, which `sparring config` prints.
