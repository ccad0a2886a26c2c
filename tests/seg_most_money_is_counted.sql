-- Warns when over a third of the money is left out. Rows outside the dates that the settings ask
-- for are left out on purpose, and are no part of the sum.
{{ config(severity="warn") }}
{% set on_purpose = "'before_lookback'" ~ (
    ", 'after_as_of_date'" if seg_setting("seg_as_of_date") else ""
) %}

select
    sum(case when disposition <> 'counted' then abs(amount) end) as uncounted,
    sum(abs(amount)) as total
from {{ ref("seg_reconciliation") }}
where disposition not in ({{ on_purpose }})
having 3 * sum(case when disposition <> 'counted' then abs(amount) end) > sum(abs(amount))
