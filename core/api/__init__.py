"""What `import evenhand` offers. The database is opened only to save an audit or to read one."""
