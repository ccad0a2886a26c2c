models:
  - name: seg_campaign_recipients
    description: One row for each campaign and member of its treatment arm who can still be contacted, with their attributes of today.
    config:
      materialized: table
      tags: [seg_campaigns]
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_campaign_recipients_has_its_grain
          arguments:
            columns: [campaign, customer_id]
    columns:
      - name: campaign
        data_type: string
        description: The campaign's name in seg_campaigns.
      - name: customer_id
        data_type: string
        description: The customer's id today, after any merge.
      - name: rank
        data_type: bigint
        description: The place by rank_by at the draw, from 1. Controls leave gaps.
      - name: favourite_product
        data_type: string
        description: As in seg_customers.
