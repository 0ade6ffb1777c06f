"""Games behind the plugin table: a user's Python file or header, and OpenSpiel's."""
