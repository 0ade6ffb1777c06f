"""From a table of results to ratings, cycles, the Nash mixture, alarms and a page."""
