"""What a page says about its video with no template.

Each reader yields (standard field, text) pairs, the most trusted first.
"""
