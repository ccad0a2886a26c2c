-- depends_on: {{ ref("int_seg__accepted_input") }}
select
    customer_id, purchase_probability, expected_purchases, expected_revenue, expected_year_revenue
from {{ seg_forecast_scores() }} as scores
where not is_backtest
