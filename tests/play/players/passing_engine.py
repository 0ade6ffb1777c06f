"""A Go engine that only passes. It is given the stones to call dead, and its moves in a dispute."""

import sys

dead, *cleanup = sys.argv[1:]
for line in sys.stdin:
    command, *words = line.split()
    if command == "quit" or (command == "final_status_list" and dead == "crash"):
        break
    reply = {
        "known_command": str(dead != "unknown").lower(),
        "final_status_list": "\n".join(dead.split()),
        "genmove": "pass",
    }.get(command, "")
    if command == "kgs-genmove_cleanup":
        reply = cleanup.pop(0) if cleanup else "pass"
    print(f"= {reply}\n", flush=True)
