models:
  - name: seg_campaign_members
    description: One row for each campaign and customer who was drawn into it.
    config:
      tags: [seg_campaigns]
      contract: {enforced: true}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_campaign_members_has_its_grain
          arguments:
            columns: [campaign, customer_id]
    columns:
      - name: campaign
        data_type: string
        description: The campaign's name in seg_campaigns.
      - name: customer_id
        data_type: string
        description: The customer's id at the draw.
      - name: arm
        data_type: string
        description: treatment, to be contacted, or control, to be left alone.
      - name: drawn_on
        data_type: date
        description: The as-of date of the draw.
      - name: segment
        data_type: string
        description: The customer's segment at the draw.
      - name: rank
        data_type: bigint
        description: The place by rank_by at the draw, from 1, over both arms.
