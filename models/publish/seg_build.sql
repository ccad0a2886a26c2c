-- Built last, so its row stands for a build in which every public table was made.
{% for table in seg_public_tables() %}
-- depends_on: {{ ref(table) }}
{% endfor %}
select
    cast('{{ run_started_at.strftime("%Y-%m-%d %H:%M:%S") }}' as timestamp) as built_at,
    version,
    order_source = 'demo' as is_demo,
    order_source,
    (select max(as_of_date) from {{ ref("int_seg__as_of_dates") }}) as as_of_date,
    settings
from {{ ref("int_seg__settings") }}
