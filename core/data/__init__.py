"""Reading files, sorting rows into groups, and sampling."""
