-- One column for each product: 1 if the customer bought it, and otherwise 0.
{% set products = var("seg_clusterings").baskets.features %}

select
    customer_id
    {% for product in products %}
        , max(case when product = '{{ product }}' then 1 else 0 end) as {{ product }}
    {% endfor %}
from {{ ref("raw_purchases") }}
group by customer_id
