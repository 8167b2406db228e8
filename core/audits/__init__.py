"""The use cases that the pages, the command line and the Python API share."""
