"""Parts of the screens that show a result: Findings, Why, Best correction, Scan and Compare."""
