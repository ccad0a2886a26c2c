name: personality
profile: personality
flags: {send_anonymous_usage_stats: false}

models:
  personality:
    +materialized: table

vars:
  seg_clusterings:
    personality:
      model: customer_features
      features:
        - income
        - spend
        - age
        - education_code
        - has_partner
        - has_children
        - children
        - young_children
        - teenagers
        - family_size
        - tenure
        - recency_days
        - wine_spend
        - fruit_spend
        - meat_spend
        - fish_spend
        - sweets_spend
        - gold_spend
        - discount_purchases
        - web_purchases
        - catalog_purchases
        - store_purchases
        - web_visits
      # Responses are what the clusters should explain, so they stay out of the fit.
      describe:
        - accepted_campaign_1
        - accepted_campaign_2
        - accepted_campaign_3
        - accepted_campaign_4
        - accepted_campaign_5
        - campaigns_accepted
        - accepted_last_campaign
        - has_complained
      log: []
      exclude_outliers: false
      pca: 3
      algorithms:
        kmeans: {k: 4}
        agglomerative: {k: 4, linkage: ward}
        dbscan: {eps: 0.3, min_samples: 9}
