"""Models on CTranslate2: the store, the translator and the encoder."""
