-- 10,000 made-up people, of whom one in ten wants no e-mail.
select
    'c' || number as customer_id,
    'c' || number || '@example.com' as email,
    number % 10 <> 0 as accepts_marketing
from range(10000) as people(number)
