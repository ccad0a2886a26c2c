name: winback
profile: winback
flags: {send_anonymous_usage_stats: false}

models:
  winback:
    +materialized: table

vars:
  # The made-up shop's clock. Build once as it is, and again with --vars '{today: 2024-06-30}'.
  today: 2024-05-31

  seg_orders: {model: orders}
  seg_customer_table:
    model: contacts
    columns: {can_contact: accepts_marketing}
    attributes: [email]
  seg_clusterings: {}
  seg_export_path: exports
  seg_campaigns:
    winback_june:
      where: "recency_days > 60 and frequency >= 2"
      size: 2000
      control_share: 0.2
      start_date: 2024-06-01
