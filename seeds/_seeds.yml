seeds:
  - name: seg_default_segment_map
    description: >
      The eleven segments for five score levels. Which code belongs to which segment follows
      Bloomreach's published RFM scheme.

  - name: seg_one_time_segment_map
    description: Eight segments for five score levels, for a shop where most people buy once.
