-- Each date of the history with the one before it.
{{ config(materialized="view") }}

select earlier.as_of_date as from_date, later.as_of_date as to_date
from {{ ref("int_seg__as_of_dates") }} as earlier
inner join {{ ref("int_seg__as_of_dates") }} as later on earlier.age = later.age + 1
