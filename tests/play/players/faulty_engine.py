"""A GTP engine that misbehaves, in the way that its argument names, when asked for a move."""

import os
import sys
import time

for line in sys.stdin:
    if not line.startswith("genmove"):
        print("=\n", flush=True)
    elif sys.argv[1] == "crash":
        sys.exit("out of memory")
    elif sys.argv[1] == "hang":
        time.sleep(600)
    elif sys.argv[1] == "babble":
        while True:
            print("thinking", flush=True)
    elif sys.argv[1] == "endless":
        while True:
            print("x" * 2**16, end="")
    elif sys.argv[1] == "flood":
        sys.stderr.write("x" * 2**25)
        sys.exit(f"\nmy standard error holds {os.fstat(2).st_size} bytes")
    else:
        print(f"{sys.argv[1]}\n", flush=True)
