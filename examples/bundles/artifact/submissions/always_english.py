def language_of(sentence):
    return "en"
