models:
  - name: int_seg__segment_stays
    description: Each buyer's features, since when they have been in their segment, and the one before it.
