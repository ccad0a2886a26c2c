seeds:
  - name: seg_default_segment_map
    description: >
      The eleven segments for five score levels. Which code belongs to which segment follows
      Bloomreach's published RFM scheme.
