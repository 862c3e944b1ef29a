"""wordcue"""
