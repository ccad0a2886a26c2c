name: baskets
profile: baskets
flags: {send_anonymous_usage_stats: false}

models:
  baskets:
    +materialized: table

vars:
  seg_clusterings:
    baskets:
      model: customer_baskets
      features: [coffee, filters, grinders, tea, teapots, honey, flour, yeast, tins, gift_cards]
      # Two customers are alike by the share of their products that both of them buy.
      distance: jaccard
      algorithms:
        kmedoids: {k: auto}
