-- row_hash covers the whole input row, so only exact duplicates are dropped.
select distinct
    try_cast(geolocation_zip_code_prefix as int) as zip_code,
    geolocation_lat,
    geolocation_lng,
    row_hash
from {{ ref("raw_seg__olist_geolocation") }}
