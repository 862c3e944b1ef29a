def tokens_of(network, text):
    return network.vocabulary.tokenizer.encode(text, add_special_tokens=False).ids
