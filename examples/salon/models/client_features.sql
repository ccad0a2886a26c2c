-- Spend is per visit, since a year's total would count frequency a second time.
select
    client_id,
    2024 - birth_year as age,
    visits_2024 as visit_frequency,
    spend_2024 / visits_2024 as average_spend
from {{ ref("raw_clients") }}
where visits_2024 > 0
