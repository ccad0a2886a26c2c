models:
  - name: int_seg__campaign_store
    description: Stored state. Each campaign's terms and members, confirmed or pending.
    config: {materialized: table}
  - name: int_seg__campaign_yardsticks
    description: How much each segment's purchases and revenue varied in the backtest.
    config:
      enabled: "{{ (true if var('seg_campaigns', none) else false) | as_bool }}"
  - name: int_seg__campaign_people
    description: The members under their ids of today.
  - name: int_seg__campaign_sums
    description: Each campaign's window, and sums over its members' outcomes.
