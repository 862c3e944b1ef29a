"""Every edit, as a pure function from one `Draft` to the next. A cue that an edit leaves alone stays the same object.

A place in a cue's text is counted in ink: the characters before it that aren't white space. That count is the same
however the text is spaced or broken into lines.
"""
