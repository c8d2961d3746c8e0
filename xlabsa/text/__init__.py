"""Words, sentences, languages, and normalised copies of text."""
