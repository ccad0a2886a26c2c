models:
  - name: seg_customers
    description: One row for each buyer and each prospect, with scores, segment, cluster, and the attributes of the customer table or the latest purchase.
    config: {materialized: table}
    data_tests:
      - segmentation.seg_has_grain:
          name: seg_customers_has_its_grain
          arguments:
            columns: [customer_id]
      - segmentation.seg_holds_the_counted_money:
          name: seg_customers_holds_the_counted_money
          arguments:
            column_name: monetary
    columns:
      - name: customer_id
        data_type: string
        description: The customer's id, as trimmed text.
      - name: as_of_date
        data_type: date
        description: The date on which the customer is scored.
      - name: first_order_date
        data_type: date
        description: The first purchase that counts.
      - name: last_order_date
        data_type: date
        description: The latest purchase that counts.
      - name: recency_days
        data_type: int
        description: Calendar days from the latest purchase to the as-of date.
      - name: frequency
        data_type: bigint
        description: Distinct orders among the purchases. Purchases without an order id count once a day.
      - name: monetary
        data_type: decimal(18,4)
        description: Purchases less refunds.
      - name: recency_score
        data_type: int
        description: From 1, the longest away, to the top score for the most recent.
      - name: frequency_score
        data_type: int
        description: From 1, the fewest orders, to the top score for the most.
      - name: monetary_score
        data_type: int
        description: From 1, the lowest spend, to the top score for the highest.
      - name: rfm_score
        data_type: string
        description: The three scores as text, such as 545.
      - name: segment
        data_type: string
        description: The segment that the map gives this rfm_score, or Never bought.
      - name: is_outlier
        data_type: boolean
        description: Whether recency or monetary lies far beyond the 5th or 95th percentile. Outliers are scored like everyone else.
      - name: score_group
        data_type: string
        description: The group under seg_score_by that the customer is scored against. Null without that setting.
      - name: tenure_days
        data_type: int
        description: Days from the first purchase ever to the as-of date, whatever the lookback. Null for a table of totals.
      - name: average_order_value
        data_type: double
        description: Monetary divided by frequency.
      - name: days_between_orders
        data_type: double
        description: The mean days from one order that counts to the next. Null for one order, and for a table of totals.
      - name: refund_share
        data_type: double
        description: The share of the money spent that was paid back, from 0 to 1.
      - name: product_count
        data_type: bigint
        description: Distinct known products bought. Null where the input names no products.
      - name: favourite_product
        data_type: string
        description: The known product with the highest spend after refunds, if that is above 0.
      - name: can_contact
        data_type: boolean
        description: Whether the customer table marks them as open to contact. True for all without such a column.
      - name: previous_segment
        data_type: string
        description: The last different segment in the history. Null if there is none.
      - name: segment_since
        data_type: date
        description: The first history date of the customer's unbroken stay in this segment.
      - name: cluster_id
        data_type: int
        description: The cluster in the clustering named rfm, by k-means or else its first method.
      - name: cluster_name
        data_type: string
        description: That cluster's name.
      - name: purchase_probability
        data_type: double
        description: The chance that they buy within the forecast's days.
      - name: expected_purchases
        data_type: double
        description: On how many of those days they will buy, on average.
      - name: expected_revenue
        data_type: double
        description: What they will spend in those days less refunds, on average.
      - name: expected_year_revenue
        data_type: double
        description: The same for the next 365 days.
