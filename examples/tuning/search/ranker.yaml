# The library's defaults, and the plainest way to cut code into words.
bm25:
  k1: 1.5   # how soon a repeated word stops counting
  b: 0.75   # how much a long function is held back
words:
  split_names: false  # read get_item and getItem as two words
  stem: false
  name_repeats: 0     # how many more times a function's own name counts
