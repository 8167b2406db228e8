"""What `import evenhand` offers. Only `load` and `save` touch the database."""
