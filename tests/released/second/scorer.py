def nurse_score(text):
    return 0.2 + 0.4 * ("ward" in text) + 0.35 * text.startswith("She")
