models:
  - name: seg_campaign_results
    description: One row for each campaign and metric, with the campaign's effect.
    config:
      tags: [seg_campaigns]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_campaign_results_has_its_grain
          arguments:
            columns: [campaign, metric]
    columns:
      - name: campaign
        data_type: string
        description: The campaign's name in seg_campaigns.
      - name: metric
        data_type: string
        description: purchase_rate, the share who bought in the window, or revenue, their purchases less refunds for each member.
      - name: drawn_on
        data_type: date
        description: The as-of date of the draw.
      - name: start_date
        data_type: date
        description: The first day of the window.
      - name: end_date
        data_type: date
        description: The last day of the window.
      - name: treatment_count
        data_type: bigint
        description: Members drawn to be contacted, whether or not they were.
      - name: control_count
        data_type: bigint
        description: Members drawn to be left alone.
      - name: buyer_count
        data_type: bigint
        description: Members of both arms who have bought in the window. Null before it starts.
      - name: treatment_mean
        data_type: &double "{{ 'float8' if target.type == 'postgres' else 'double' }}"
        description: The metric in the treatment arm so far.
      - name: control_mean
        data_type: *double
        description: The metric in the control arm so far.
      - name: effect
        data_type: *double
        description: Treatment less control for each member, adjusted for what was expected of them at the draw.
      - name: effect_low
        data_type: *double
        description: The lower end of the effect's 95% interval. Null with under ten buyers.
      - name: effect_high
        data_type: *double
        description: The upper end of that interval.
      - name: total_effect
        data_type: *double
        description: The effect times treatment_count, which is the buyers or the revenue that the campaign added.
      - name: detectable_effect
        data_type: *double
        description: About the smallest effect that the test would find four times in five, from the backtest at the draw. Null without one.
      - name: is_complete
        data_type: boolean
        description: Whether the as-of date has reached end_date.
      - name: verdict
        data_type: string
        description: The result in plain words.
